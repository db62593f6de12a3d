package io.sluice.core.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OrderedValuesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '~',
      textBlock =
          """
          a > b # a b
          a <> b or c = d or e != f # ~~
          x = 1 and not a<=-5 # a
          a not between b and input.c and d = 1 # a b c
          cast(a as int) > b::int + 1 # ~~
          left(a, 1) >= substr(b, 2) # ~~
          coalesce(trim(a), b) < case when x = 1 then c else nullif(d, '') end # a b c d
          case when a > b then x else y end # a b
          (a, b) >= (c, 1) # a b c
          max(distinct a) filter (where x = 1) + least(b, 2 * c) # a b
          arg_max(a, b) # b
          string_agg(x, ',' order by a desc nulls last, b) # a b
          sum(x) over (partition by y order by a rows unbounded preceding) # a
          doc ->> k = v and r @> s and p <-> q = 1 and m << n = 1 and t <=> u # ~~
          (select max(a) from t where t.b < input.c) # c
          """)
  void findsWhatAnExpressionOrders(String sql, String columns) {
    assertThat(String.join(" ", read(sql).ordered())).isEqualTo(columns);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '~',
      textBlock =
          """
          select a x, b from input order by x, 2 # a b
          select cast(a as int) as a from input order by a # ~~
          select cast(a as int) as a from input where a > b # a b
          select * from (select cast(a as int) a from input) q where a > 1 # ~~
          """)
  void findsWhatAQueryOrders(String sql, String columns) {
    assertThat(String.join(" ", read(sql).orderedByQuery())).isEqualTo(columns);
  }

  @Test
  void replacesOnlyWhatIsOrdered() {
    assertThat(
            read("trim(a) >= (cast('1' as text)) and a like '1%'")
                .replacing(name -> Optional.of("typed")))
        .hasToString("typed >= ('1') and a like '1%'");
  }

  private static OrderedValues read(String sql) {
    return new OrderedValues(SqlText.of(sql, Lexicon.STANDARD));
  }
}
