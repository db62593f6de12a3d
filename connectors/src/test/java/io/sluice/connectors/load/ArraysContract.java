package io.sluice.connectors.load;

import org.junit.jupiter.api.Test;

/** The values of a database that also has arrays. */
abstract class ArraysContract extends ValuesContract {
  @Test
  void aJsonArrayLoadsIntoAnArray() {
    sql("create table t (id int, tags text[], ns int[], days date[])");
    sluice.write(
        "a.jsonl",
        """
      {"id":1,"tags":["a\\u00e9\\n","b,c","NULL",null],"ns":[1,null,"3"],"days":["2024-02-29"]}
      {"id":2,"tags":[],"ns":[1.5]}
      {"id":3,"days":["03/04/2024"]}
      """);
    sluice.step("source: {file: a.jsonl}, target: t");

    assertStep(sluice.run(), "warning read=3 inserted=1 rejected=2");
    assertRows(
        "select tags[1], tags[2], tags[3], tags[4], ns[2], ns[3], days[1] from t",
        "aé\n|b,c|NULL|~|~|3|2024-02-29");
  }
}
