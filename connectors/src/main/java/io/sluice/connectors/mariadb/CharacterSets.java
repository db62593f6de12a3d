package io.sluice.connectors.mariadb;

import io.sluice.core.database.SqlType;
import io.sluice.core.database.TextLimit;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Which texts a column holds, for the character sets that are in common use. */
final class CharacterSets {
  /** That of Windows, in which five control characters fill the gaps. */
  private static final String LATIN1_BEYOND_ASCII =
      IntStream.concat(
              IntStream.rangeClosed(0xa0, 0xff), IntStream.of(0x81, 0x8d, 0x8f, 0x90, 0x9d))
          .mapToObj(Character::toString)
          .collect(Collectors.joining("", "", "€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ"));

  private static final Map<String, Repertoire> REPERTOIRES =
      Map.of(
          MariaDbTypes.UNICODE,
          new Repertoire(Character.MAX_CODE_POINT, ""),
          "utf8mb3",
          new Repertoire(0xffff, ""),
          "ascii",
          new Repertoire(0x7f, ""),
          "latin1",
          new Repertoire(0x7f, LATIN1_BEYOND_ASCII));

  private record Repertoire(int highest, String others) {}

  private CharacterSets() {}

  /** Empty for a character set that only the database knows. */
  static Optional<TextLimit> limitOf(SqlType text) {
    return Optional.ofNullable(REPERTOIRES.get(nameOf(text)))
        .map(
            found ->
                new TextLimit(found.highest(), found.others(), text.size(), countsUtf8Bytes(text)));
  }

  /** The pattern of the texts that a narrow character set can spell. */
  static Optional<String> patternOf(SqlType text) {
    return limitOf(text)
        .filter(limit -> limit.highest() < Character.MAX_CODE_POINT)
        .map(limit -> "[\\x00-\\x{%x}%s]*+".formatted(limit.highest(), limit.others()));
  }

  static boolean countsUtf8Bytes(SqlType text) {
    return MariaDbTypes.countsBytes(text) && nameOf(text).startsWith("utf8");
  }

  private static String nameOf(SqlType text) {
    return MariaDbTypes.characterSet(MariaDbTypes.collation(text));
  }
}
