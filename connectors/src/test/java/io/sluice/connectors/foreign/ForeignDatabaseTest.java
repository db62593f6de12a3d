package io.sluice.connectors.foreign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.SluiceException;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.input.TextRows;
import io.sluice.core.input.TextSource;
import io.sluice.core.input.jdbc.ForeignDatabase;
import io.sluice.core.input.jdbc.ForeignDatabase.Bounds;
import io.sluice.core.input.values.Reading;
import io.sluice.core.mapping.ConnectionSettings;
import io.sluice.core.sql.ParameterValue;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Other databases as sources, in a JVM whose zone has a gap and whose locale has other digits. */
class ForeignDatabaseTest {
  private static final TimeZone ZONE = TimeZone.getDefault();
  private static final Locale LOCALE = Locale.getDefault();
  private static final ClassLoader PLUGINS = ForeignDatabaseTest.class.getClassLoader();

  private final List<TestDatabase> opened = new ArrayList<>();
  @TempDir Path project;

  /** A kind of source, with its types for zoned moments and bytes, and constants of them. */
  enum Product {
    POSTGRESQL("timestamp", "timestamptz", "bytea", "'2024-03-31 04:30:00.5+02'", "'\\x00ff'"),
    DUCKDB("timestamp", "timestamptz", "blob", "'2024-03-31 04:30:00.5+02'", "unhex('00ff')"),
    MARIADB("datetime(6)", "timestamp(6) null", "blob", "'2024-03-31 02:30:00.5'", "x'00ff'"),
    H2(
        "timestamp",
        "timestamp with time zone",
        "varbinary",
        "'2024-03-31 04:30:00.5+02'",
        "x'00ff'");

    private final String script;

    Product(String local, String zoned, String bytes, String moment, String twoBytes) {
      this.script =
          """
          create table t (id bigint, price decimal(30,10), ratio double precision, ok boolean, note varchar(20),
            born date, opens time(6), seen %s, sent %s, content %s);
          insert into t values (9007199254740993, 0.0000000001, 0.1, true, ' é😀', '1582-10-10', '02:30:00.000001',
            '2024-03-31 02:30:00.000001', %s, %s);
          insert into t (id) values (1), (null)"""
              .formatted(local, zoned, bytes, moment, twoBytes);
    }
  }

  @BeforeAll
  static void leaveUtc() {
    TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
    Locale.setDefault(Locale.forLanguageTag("ar-EG"));
  }

  @AfterAll
  static void restoreDefaults() {
    TimeZone.setDefault(ZONE);
    Locale.setDefault(LOCALE);
  }

  @AfterEach
  void dropDatabases() {
    opened.forEach(TestDatabase::close);
  }

  @ParameterizedTest
  @EnumSource
  void valuesArriveAsCanonicalText(Product product) throws SQLException {
    ForeignDatabase database = filled(product);
    TextSource source = database.source(database.tableQuery("t"), Map.of(), null);

    assertThat(source.columns())
        .extracting(column -> column.type().kind())
        .containsExactly(
            Kind.INTEGER,
            Kind.DECIMAL,
            Kind.FLOAT,
            Kind.BOOLEAN,
            Kind.TEXT,
            Kind.DATE,
            Kind.TIME,
            Kind.TIMESTAMP,
            Kind.TIMESTAMP_WITH_ZONE,
            Kind.BINARY);
    assertThat(rows(source))
        .containsExactlyInAnyOrder(
            "9007199254740993|0.0000000001|0.1|true| é😀|1582-10-10|02:30:00.000001|2024-03-31 02:30:00.000001|2024-03-31 02:30:00.5+00|\\x00ff",
            "1" + "|null".repeat(9),
            "null" + "|null".repeat(9));
  }

  @ParameterizedTest
  @EnumSource
  void parametersAreValuesAndBoundsKeepTiesAndNulls(Product product) throws SQLException {
    ForeignDatabase database = filled(product);
    Map<String, ParameterValue> parameters =
        Map.of(
            "note",
            new ParameterValue("text", "' or ''='\\"),
            "born",
            new ParameterValue("date", "1582-10-10"));
    String query = "select id from t where note = :note or (born = :born and ':x' <> ''); -- done";

    assertThat(rows(database.source(query, parameters, null))).containsExactly("9007199254740993");
    assertThat(
            rows(
                database.source(
                    "select id from t", Map.of(), new Bounds("Id", "9007199254740993", null))))
        .containsExactlyInAnyOrder("9007199254740993", "null");
    assertThat(
            rows(
                database.source(
                    "select id from t", Map.of(), new Bounds("id", "1", "9007199254740993"))))
        .containsExactlyInAnyOrder("1", "null");
    assertThat(
            rows(
                database.source(
                    "select sent from t",
                    Map.of(),
                    new Bounds("sent", "2024-03-31 02:30:00.5+00", null))))
        .hasSize(3);
    assertThat(
            rows(
                database.source(
                    "select sent from t",
                    Map.of(),
                    new Bounds("sent", "2024-03-31 02:30:00.500001+00", null))))
        .hasSize(2);
  }

  @ParameterizedTest
  @EnumSource
  void aFaultNamesWhatIsWrong(Product product) throws SQLException {
    ForeignDatabase database = filled(product);

    assertFails(
        () -> database.source(database.tableQuery("absent"), Map.of(), null), false, "absent");
    assertFails(() -> database.tableQuery("t; drop table t"), false, "t; drop table t");
    assertFails(() -> database.source("select id, id from t", Map.of(), null), false, "id");
    assertFails(
        () -> database.source("select id from t", Map.of(), new Bounds("changed", "1", null)),
        false,
        "changed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          POSTGRESQL | select generate_series(1, 1000000000000) as n
          DUCKDB     | select range + 1 as n from range(1000000000000)
          MARIADB    | select seq as n from seq_1_to_1000000000000
          """)
  void streamsAResultThatNoMemoryCouldHold(Product product, String endless) throws SQLException {
    SqlType decimal = new SqlType(Kind.DECIMAL, "decimal(2,1)", 2, 1, false);
    List<String> converted = new ArrayList<>();
    try (TextRows rows =
        filled(product)
            .source(endless, Map.of(), null)
            .open(List.of(new Reading(0, decimal)), false)) {
      while (converted.size() < 5_000 && rows.next()) {
        converted.add(rows.converted(0));
      }
    }
    assertThat(converted).hasSize(5_000).containsSequence("8.0", "9.0", null);
  }

  @Test
  void aLostConnectionMayBeTriedAgain() throws SQLException {
    TextSource source =
        filled(Product.POSTGRESQL).source("select generate_series(1, 100000)", Map.of(), null);
    try (TextRows rows = source.open(List.of(), false)) {
      opened
          .get(0)
          .execute(
              "select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = current_database() and application_name = 'sluice'");
      assertFails(
          () -> {
            while (rows.next()) {
              assertThat(rows.arrived(0)).isNotNull();
            }
          },
          true,
          "'crm'");
    }
  }

  @Test
  void aValueThatCannotBeStoredMakesItsRowMalformed() throws SQLException {
    try (TextRows rows =
        filled(Product.DUCKDB)
            .source("select 'a' || chr(0) as note", Map.of(), null)
            .open(List.of(), false)) {
      assertThat(rows.next()).isTrue();
      assertThat(rows.arrived(0)).isEqualTo("a\uFFFD");
      assertThat(rows.malformed()).contains("NUL", "note");
    }
  }

  @Test
  void aMissingFileIsNotCreated() {
    assertFails(
        () -> at("jdbc:duckdb:typo.duckdb", null, PLUGINS).tableQuery("t"), true, "typo.duckdb");
    assertThat(project).isEmptyDirectory();
  }

  @Test
  void aDriverComesFromThePlugins() throws IOException {
    URL jar = org.h2.Driver.class.getProtectionDomain().getCodeSource().getLocation();
    ClassLoader bare = ClassLoader.getPlatformClassLoader();
    try (URLClassLoader plugins = new URLClassLoader(new URL[] {jar}, bare)) {
      assertThat(rows(at("jdbc:h2:mem:", null, plugins).source("select 1e10", Map.of(), null)))
          .containsExactly("10000000000");
    }
    assertThatThrownBy(() -> at("jdbc:h2:mem:;PASSWORD=secret", null, bare))
        .hasMessageContainingAll("'crm'", "plugins/")
        .hasMessageNotContaining("secret");
  }

  private ForeignDatabase filled(Product product) throws SQLException {
    if (product == Product.H2) {
      String url = "jdbc:h2:" + project.resolve("crm");
      try (Connection connection = DriverManager.getConnection(url);
          Statement statement = connection.createStatement()) {
        statement.execute(product.script);
      }
      return at(url, null, PLUGINS);
    }
    TestDatabase database =
        switch (product) {
          case POSTGRESQL -> TestDatabase.postgresql();
          case DUCKDB -> TestDatabase.duckdb();
          default -> TestDatabase.mariadb();
        };
    opened.add(database);
    database.execute(
        product == Product.DUCKDB ? product.script.replace("time(6)", "time") : product.script);
    return at(database.url(), database.user(), PLUGINS);
  }

  private ForeignDatabase at(String url, String user, ClassLoader plugins) {
    return new ForeignDatabase(
        new ConnectionSettings("crm", url, user, null, null), project, plugins);
  }

  private static void assertFails(Runnable work, boolean passing, String named) {
    assertThatThrownBy(work::run)
        .isInstanceOfSatisfying(
            SluiceException.class,
            e -> {
              assertThat(e.kind() == SluiceException.Kind.TRANSIENT).isEqualTo(passing);
              assertThat(e.getMessage()).containsIgnoringCase(named);
            });
  }

  private static List<String> rows(TextSource source) {
    List<String> found = new ArrayList<>();
    try (TextRows rows = source.open(List.of(), false)) {
      while (rows.next()) {
        found.add(
            IntStream.range(0, source.columns().size())
                .mapToObj(rows::arrived)
                .collect(Collectors.joining("|")));
      }
    }
    return found;
  }
}
