package io.sluice.peers;

import java.util.BitSet;
import java.util.Set;
import org.springframework.batch.item.validator.ValidationException;
import org.springframework.batch.item.validator.Validator;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * The target's constraints, written again in Java so that no chunk is rolled back. It counts on an
 * empty target, and on keys that are small enough for a bit each.
 */
final class SaleRules implements Validator<Sale> {
  private final Set<Integer> products;
  private final BitSet keys = new BitSet();

  SaleRules(JdbcTemplate database) {
    products = Set.copyOf(database.queryForList("select id from product", Integer.class));
  }

  @Override
  public void validate(Sale sale) {
    require(sale.customer() != null && sale.channel() != null, "a value is missing");
    require(sale.quantity() > 0, "the quantity is not positive");
    require(products.contains(sale.product()), "the product is unknown");
    require(isFirstWith(Math.toIntExact(sale.id())), "the key is taken");
  }

  private synchronized boolean isFirstWith(int key) {
    boolean first = !keys.get(key);
    keys.set(key);
    return first;
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new ValidationException(otherwise);
    }
  }
}
