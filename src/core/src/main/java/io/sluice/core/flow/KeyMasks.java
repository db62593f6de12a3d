package io.sluice.core.flow;

import io.sluice.core.database.BulkLoader;
import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.database.Workspace;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Works out {@code key} masks. That is done here and not in SQL, so that the secret reaches neither
 * the database nor any log of statements.
 */
record KeyMasks(NodeScope scope, List<Field> fields) {

  /** The masks' columns, in the order of the fields. */
  List<Column> columns() {
    return fields.stream()
        .map(field -> new Column(field.name(), scope.conversions().text()))
        .toList();
  }

  /** Fills a new table with the masks of each row of the node's input. */
  Relation write(TableName table, String secret) {
    Session session = scope.session();
    Conversions conversions = scope.conversions();
    List<Column> stored =
        new ArrayList<>(List.of(new Column(Workspace.ROW_NUMBER, conversions.bigint())));
    List<String> texts = new ArrayList<>(List.of("i.sl_row"));
    for (Field field : fields) {
      stored.add(new Column(Relation.physical(stored.size() - 1), conversions.text()));
      texts.add(conversions.asText(field.sql(), field.type()));
    }
    session.dialect().workspace().create(session, table, stored, Workspace.Durability.FAST);
    String query = "select " + String.join(", ", texts) + " from " + scope.input().as("i");
    MessageDigest md5 = md5();
    @Nullable String[] masks = new String[stored.size()];
    try (BulkLoader.Load load = session.dialect().bulkLoader().open(session, table, stored)) {
      // A connection cannot stream in both directions at once.
      session
          .database()
          .read(
              reader -> {
                session.dialect().locks().tie(reader, session);
                reader.forEach(
                    query,
                    row -> {
                      session.throwIfCancelled();
                      masks[0] = row.getString(1);
                      for (int i = 1; i < masks.length; i++) {
                        masks[i] = mask(md5, row.getString(i + 1), secret);
                      }
                      load.add(masks);
                    });
                return true;
              });
      load.finish();
    }
    session.dialect().workspace().analyze(session, table);
    return new Relation(scope.syntax().table(table), columns(), false);
  }

  private static @Nullable String mask(MessageDigest md5, @Nullable String value, String secret) {
    return value == null
        ? null
        : HexFormat.of()
            .formatHex(md5.digest((secret + value + secret).getBytes(StandardCharsets.UTF_8)));
  }

  private static MessageDigest md5() {
    try {
      return MessageDigest.getInstance("MD5");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("The runtime has no MD5", e);
    }
  }
}
