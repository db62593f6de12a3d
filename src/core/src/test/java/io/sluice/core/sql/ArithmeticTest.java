package io.sluice.core.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArithmeticTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "qty * 2",
        "-\"qty\"",
        "input.qty + 1",
        "2 * input.qty",
        "((qty)) / 2",
        "a and (qty) % 2 = 0",
        "coalesce(a, trim(qty), 0) * 2",
        "replace(qty, '$', '') - 1",
        "power(2, qty)",
        "sum(distinct qty)",
        "sum(case when (a) then qty else 0 end)",
        "case a when 1 then case when b then 1 end else qty end * 2"
      })
  void aValueIsFollowedToTheOperator(String sql) {
    assertThat(operands(sql)).contains("qty");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "qty",
        "cast(qty as integer) * 2",
        "2 * qty::int",
        "2 * (qty)::int",
        "length(qty) + 1",
        "product.qty * 2",
        "qty ->> 'a'",
        "'qty' * 2",
        "replace('1x', qty, '') + 1",
        "(qty = 'a') * 2",
        "(a in (qty, 'b')) + 1",
        "sum(case qty when 'a' then 1 end)",
        "coalesce(qty, 'none')",
        "qty) then qty end ("
      })
  void otherUsesAreNoArithmetic(String sql) {
    assertThat(operands(sql)).doesNotContain("qty");
  }

  private static List<String> operands(String sql) {
    return Arithmetic.operandsIn(SqlText.of(sql, Lexicon.STANDARD));
  }
}
