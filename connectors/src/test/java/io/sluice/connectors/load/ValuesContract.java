package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** Values keep their meaning on the way into every database. */
abstract class ValuesContract extends LoadCase {
  /** The type of a timestamp with no decimals. */
  abstract String wholeSeconds();

  @Test
  void aJsonStringStaysAStringThroughTheErrorStack() {
    sql("create table t (id int primary key check (id < 9), b json)");
    sluice.write(
        "a.jsonl",
        """
        {"id":1,"b":"123"}
        {"id":2,"b":123}
        {"id":3,"b":"a \\"b\\""}
        {"id":4,"b":{"a":1}}
        {"id":50,"b":"true"}
        {"id":60,"b":true}
        """);
    sluice.step("source: {file: a.jsonl}, target: t, strategy: incremental_update");
    sluice.run();
    sluice.fix("id=50", "id=5");
    sluice.fix("id=60", "id=6");
    sluice.replay();

    assertRows(
        "select replace(concat(b, ''), ': ', ':') from t order by id",
        "\"123\"",
        "123",
        "\"a \\\"b\\\"\"",
        "{\"a\":1}",
        "\"true\"",
        "true");
  }

  @Test
  void aFlowsFileCanCallAColumnOptional() {
    sql("create table t (id int primary key, phone varchar(9))");
    String mapping =
        "flow: {f: {file: a.csv%s}, g: {from: f, sort: [id]}}\nsteps: {name: s, source: {flow: g}, target: t, strategy: incremental_update}";
    sluice.define(mapping.formatted(""));
    sluice.csv("id,phone", "1,5");
    sluice.run();
    sluice.csv("id,fax", "1,6", "2,7");
    assertThat(sluice.run().message()).contains("'phone'", "'fax'");

    sluice.define(mapping.formatted(", optional: [phone]"));
    sluice.run();
    assertRows("select * from t order by id", "1|5", "2|~");
  }

  @Test
  void roundingNeverLeavesTheDayOrTheYear9999() {
    sql("create table t (id int, whole %s, clock time)".formatted(wholeSeconds()));
    sluice.csv("id,whole,clock", "1,9999-12-31 23:59:59.997,23:59:59.9999999");
    sluice.define(
        """
        flow: {f: {file: a.csv}}
        steps:
          - {name: file, source: {file: a.csv}, target: t}
          - {name: typed, source: {file: a.csv, types: {whole: timestamp, clock: time}}, target: t}
          - {name: text, source: {flow: f}, target: t}
        """);
    sluice.run();

    assertRows(
        "select whole, count(*) from t where clock between '23:59:59' and '23:59:59.999999' group by whole",
        "9999-12-31 23:59:59|3");
  }

  @Test
  void theSecretOfMasksLeavesTheDatabaseAndIsNeverReplaced() throws IOException {
    sql("create table t (v varchar(32))");
    sluice.csv("v", "é");
    sluice.define(
        "flow: {f: {file: a.csv}, g: {from: f, mask: {v: key}}}\nsteps: {name: s, source: {flow: g}, target: t}");
    String old = "0123456789abcdef".repeat(4);
    sluice
        .project()
        .prepared("dw")
        .write(
            session -> session.execute("insert into " + work("mask_secret") + " values (?)", old));
    sluice.run();
    sluice.run();

    // The MD5 of the value between two copies of the secret.
    assertRows("select v, count(*) from t group by v", "638f0d5a9bb657490554a8d93115f374|2");
    assertRows("select count(*) from " + work("mask_secret"), "0");

    Files.move(folder.resolve(".secrets"), folder.resolve("lost"));
    assertThat(sluice.run().message()).contains("missing", "mask_secret").doesNotContain(old);
  }
}
