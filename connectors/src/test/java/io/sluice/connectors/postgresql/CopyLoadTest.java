package io.sluice.connectors.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.conformance.Contract;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.database.BulkLoader;
import io.sluice.core.database.CanonicalText;
import io.sluice.core.database.Column;
import io.sluice.core.database.TableName;
import io.sluice.core.database.Workspace.Durability;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A value that Sluice sends in binary must be the one that the server reads from its text. */
class CopyLoadTest extends Contract {
  private final Random random = new Random(1);
  private int tables;

  CopyLoadTest() {
    super(TestDatabase::postgresql);
  }

  @Test
  void numbersArriveAsTheServerWouldReadThem() {
    Supplier<String> decimals =
        () ->
            new BigDecimal(new BigInteger(random.nextInt(90), random), random.nextInt(14))
                .multiply(BigDecimal.valueOf(random.nextBoolean() ? 1 : -1))
                .toPlainString();
    agree(BinaryType.NUMERIC, "numeric", decimals, "NaN", "-0.00", "10000.0001", "0.00000001");
    agree(BinaryType.NUMERIC, "numeric(32,3)", decimals, "1e3", "9999.9995");
    agree(BinaryType.SMALLINT, "smallint", () -> "" + (short) random.nextInt(), " 1", "-32768");
    agree(BinaryType.INTEGER, "integer", () -> "" + random.nextInt(), "+1", "-2147483648");
    agree(
        BinaryType.BIGINT,
        "bigint",
        () -> "" + (random.nextLong() >> random.nextInt(64)),
        "+1",
        "" + Long.MIN_VALUE,
        "" + Long.MAX_VALUE);
  }

  @Test
  void momentsArriveAsTheServerWouldReadThem() {
    Supplier<LocalDate> days = () -> LocalDate.of(1, 1, 1).plusDays(random.nextInt(3_652_000));
    Supplier<String> moments =
        () -> {
          long unit = (long) Math.pow(10, 3 + random.nextInt(7));
          LocalDateTime second = days.get().atStartOfDay().plusSeconds(random.nextInt(86_400));
          return CanonicalText.TIMESTAMP.format(
              second.withNano((int) (random.nextInt(1_000_000_000) / unit * unit)));
        };
    agree(BinaryType.DATE, "date", () -> days.get().toString(), "0044-03-15 BC", "1582-10-10");
    agree(BinaryType.TIMESTAMP, "timestamp", moments, "2024-02-29 23:59:59.9999995");
    agree(BinaryType.TIMESTAMP, "timestamp(2)", moments, "infinity", "1999-12-31 23:59:59.995");
  }

  @Test
  void textsAndTruthsArriveAsTheServerWouldReadThem() {
    Supplier<String> texts = () -> Character.toString(random.nextInt(1, 0xd000)) + " ";
    agree(BinaryType.TEXT, "text", texts, null, "", "\\N", "\\.", "a\tb\r\n", "😀".repeat(50_000));
    agree(BinaryType.TEXT, "char(3)", texts, null, "", "abc  ");
    agree(BinaryType.BOOLEAN, "boolean", () -> "" + random.nextBoolean(), "t");
  }

  /** Loads usual values, then one that has to go as text, then the usual ones again. */
  private void agree(
      BinaryType binary, String type, Supplier<String> usual, String unusual, String... edges) {
    List<String> inBinary =
        Stream.concat(Stream.generate(usual).limit(500), Stream.of(edges)).toList();
    ByteBuffer bytes = ByteBuffer.allocate(1 << 20);
    assertThat(inBinary).allMatch(text -> binary.put(text, bytes.clear()));
    assertThat(unusual == null || !binary.put(unusual, bytes.clear())).as(unusual).isTrue();
    List<String> texts = new ArrayList<>(inBinary);
    texts.add(unusual);
    texts.addAll(inBinary);
    TableName table = subject.database().workTable("copied" + ++tables);
    List<Column> columns =
        List.of(
            new Column("written", subject.conversions().text()),
            new Column("Loaded", subject.type(type)));

    subject
        .database()
        .write(
            session -> {
              session.dialect().workspace().create(session, table, columns, Durability.FAST);
              try (BulkLoader.Load load = new CopyLoad(session, table, columns)) {
                texts.forEach(text -> load.add(new String[] {text, text}));
                load.finish();
              }
            });

    assertThat(
            rows(
                """
                select count(*), min(written) filter (where "Loaded"::text is distinct from written::%s::text)
                from %s.%s"""
                    .formatted(type, table.schema(), table.name())))
        .as(type)
        .containsExactly(texts.size() + "|~");
  }
}
