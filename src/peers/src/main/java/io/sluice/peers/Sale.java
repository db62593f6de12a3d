package io.sluice.peers;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.item.file.transform.FieldSet;

/** A line of the benchmark's file. It is mapped by hand, which is faster than by reflection. */
record Sale(
    long id,
    int product,
    @Nullable Integer customer,
    LocalDate soldOn,
    int quantity,
    BigDecimal amount,
    @Nullable String channel,
    @Nullable String note) {
  static final String INSERT = "insert into sales values (?, ?, ?, ?, ?, ?, ?, ?)";

  static Sale of(FieldSet fields) {
    String customer = text(fields, 2);
    return new Sale(
        Long.parseLong(fields.readRawString(0)),
        Integer.parseInt(fields.readRawString(1)),
        customer == null ? null : Integer.valueOf(customer),
        LocalDate.parse(fields.readRawString(3)),
        Integer.parseInt(fields.readRawString(4)),
        new BigDecimal(fields.readRawString(5)),
        text(fields, 6),
        text(fields, 7));
  }

  void bind(PreparedStatement insert) throws SQLException {
    insert.setLong(1, id);
    insert.setInt(2, product);
    insert.setObject(3, customer, Types.INTEGER);
    insert.setObject(4, soldOn);
    insert.setInt(5, quantity);
    insert.setBigDecimal(6, amount);
    insert.setString(7, channel);
    insert.setString(8, note);
  }

  private static @Nullable String text(FieldSet fields, int field) {
    String text = fields.readRawString(field);
    return text.isEmpty() ? null : text;
  }
}
