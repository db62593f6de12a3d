package io.sluice.connectors.mariadb;

import io.sluice.connectors.sql.Tokens;
import io.sluice.core.database.SqlType;
import io.sluice.core.sql.Lexicon;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads text as the servers' own types: enum, set, uuid, json, addresses, year and geometry. */
final class OwnTypes {
  private static final Set<String> CASTABLE = Set.of("uuid", "inet4", "inet6");
  private static final Pattern GEOMETRY =
      Pattern.compile("geometry(collection)?|(multi)?(point|linestring|polygon)");

  /** How a geometry's text names its reference system, as in PostGIS. */
  private static final String SRID = "^SRID=[0-9]{1,9};";

  /** MySQL has no such type. */
  static final SqlType UUID_AS_TEXT = SqlType.of(SqlType.Kind.OTHER, "char(36) collate ascii_bin");

  private static final String UUID = "[0-9a-fA-F]{4}(-?[0-9a-fA-F]{4}){7}";

  private final MariaDbSyntax syntax;

  OwnTypes(MariaDbSyntax syntax) {
    this.syntax = syntax;
  }

  static String geometryText(String value) {
    return "concat(if(st_srid(%1$s) = 0, '', concat('SRID=', st_srid(%1$s), ';')), st_astext(%1$s))"
        .formatted(value);
  }

  static boolean isCastable(String name) {
    return CASTABLE.contains(name);
  }

  static boolean isGeometry(SqlType type) {
    return GEOMETRY.matcher(type.sql()).matches();
  }

  /** Casts a valid value. An enum or set is its text, which the column takes as it is. */
  String cast(String value, SqlType to) {
    if (isCastable(to.sql()) || to.sql().equals("json")) {
      return "cast(%s as %s)".formatted(value, to.sql());
    }
    if (isGeometry(to)) {
      return "st_geomfromtext(regexp_replace(%1$s, '%2$s', ''), cast(concat_ws('', '0', regexp_substr(regexp_substr(%1$s, '%2$s'), '[0-9]+')) as unsigned))"
          .formatted("concat(" + value + ", '')", SRID);
    }
    return to.sql().equals("year")
        ? "cast(" + value + " as unsigned)"
        : syntax.product().inCollation(value, MariaDbTypes.collation(to));
  }

  /** The text as the column would give it back; null where it is no value of the type. */
  String valid(String text, SqlType to) {
    return switch (MariaDbTypes.family(to)) {
      case "enum" -> {
        String members = String.join(", ", members(to));
        yield "elt(field(%s, %s), %s)".formatted(comparable(text, to), members, members);
      }
      case "set" -> {
        String chosen =
            members(to).stream()
                .map(
                    member ->
                        "if(find_in_set(%1$s, %2$s), %1$s, null)"
                            .formatted(member, comparable(text, to)))
                .collect(Collectors.joining(", ", "concat_ws(',', ", ")"));
        yield "if(char_length(%1$s) = char_length(%2$s), %1$s, null)".formatted(chosen, text);
      }
      case "uuid" -> matching(text, UUID);
      case "char" -> "bin_to_uuid(unhex(replace(%s, '-', '')))".formatted(matching(text, UUID));
      case "json" -> "if(json_valid(%1$s), %1$s, null)".formatted(text);
      case "year" -> matching(text, "0000|190[1-9]|19[1-9][0-9]|20[0-9]{2}|21[0-4][0-9]|215[0-5]");
      case "inet4" -> "if(is_ipv4(%1$s), %1$s, null)".formatted(text);
      case "inet6" -> "if(is_ipv6(%1$s), %1$s, null)".formatted(text);
      default -> text;
    };
  }

  private String matching(String text, String pattern) {
    return "if(%s, %s, null)".formatted(syntax.matches(text, pattern), text);
  }

  private String comparable(String text, SqlType to) {
    return MariaDbTypes.collation(to).endsWith("_ci")
        ? syntax.product().inCollation(text, "utf8mb4_general_ci")
        : text;
  }

  private static List<String> members(SqlType type) {
    return Tokens.bracketedItems(type.sql(), Lexicon.MYSQL).stream().map(Tokens::join).toList();
  }
}
