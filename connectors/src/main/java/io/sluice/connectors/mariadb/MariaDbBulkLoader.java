package io.sluice.connectors.mariadb;

import io.sluice.connectors.sql.BatchLoad;
import io.sluice.core.database.BulkLoader;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableName;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;

/** Sends batches. LOAD DATA LOCAL is often turned off, and turns errors into warnings. */
record MariaDbBulkLoader(Product product) implements BulkLoader {
  @Override
  public Load open(Session session, TableName table, List<Column> columns) {
    return product == Product.MYSQL
        ? new ScriptLoad(session, table, columns, MariaDbBulkLoader::bind)
        : new BatchLoad(session, table, columns, MariaDbBulkLoader::bind);
  }

  @Override
  public Load openNew(Session session, TableName table, List<Column> columns) {
    return new SharedLoad(session, table, columns, this);
  }

  private static void bind(PreparedStatement insert, int position, String text, SqlType type)
      throws SQLException {
    switch (type.kind()) {
      case BOOLEAN -> insert.setInt(position, text.equals("true") ? 1 : 0);
      case BINARY -> insert.setBytes(position, HexFormat.of().parseHex(text, 2, text.length()));
      case TIMESTAMP_WITH_ZONE -> insert.setString(position, text.replace("+00", ""));
      default -> {
        if (type.sql().startsWith("bit")) {
          // A BIT column would take the text's bytes.
          insert.setBigDecimal(position, new BigDecimal(text));
        } else {
          insert.setString(position, text);
        }
      }
    }
  }
}
