package io.sluice.connectors.sql;

import io.sluice.core.database.SqlType.Kind;

/**
 * Regular expressions for the texts that convert, in the syntax that every database shares. They
 * keep out what a database would misread in silence, such as {@code 12abc} or {@code 2024-00-10}.
 */
public final class Spelled {
  /** A number with no exponent. */
  public static final String PLAIN_NUMBER = "[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)";

  public static final String NUMBER = PLAIN_NUMBER + "(?:[eE][-+]?[0-9]{1,3})?";

  /** A whole number with no exponent. */
  public static final String WHOLE_NUMBER = "[-+]?[0-9]+(?:[.]0*)?";

  public static final String NOT_FINITE = "[-+]?[iI]nf(?:inity)?|NaN|nan";

  /** The canonical texts of the floats that not every database has. */
  public static final String EXTREME_FLOAT = "NaN|-?Infinity|-0";

  private static final String YEAR = "(?:[1-9][0-9]{3}|0[1-9][0-9]{2}|00[1-9][0-9]|000[1-9])";
  private static final String FOURTH = "(?:0[48]|[2468][048]|[13579][26])";

  /** A month and a day that every year has. */
  public static final String DAY =
      "(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)";

  /** An ISO date that exists. */
  public static final String DATE =
      "(?:" + YEAR + "-" + DAY + "|(?:[0-9]{2}" + FOURTH + "|" + FOURTH + "00)-02-29)";

  public static final String TIME =
      "(?:[01]?[0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:[.][0-9]{1,9})?)?";

  public static final String ZONE = "(?:Z|[-+](?:0[0-9]|1[0-4])(?::?[0-5][0-9])?)";

  /** An ISO date, with or without a time and its zone. */
  public static final String MOMENT = DATE + "(?:[ T]" + TIME + ZONE + "?)?";

  /** Bytes in hexadecimal, whose digits must also come in pairs. */
  public static final String BYTES = "[\\\\]x[0-9a-fA-F]*";

  private Spelled() {}

  /** The canonical text of a date or timestamp in years of this pattern. */
  public static String inYears(String years, Kind kind) {
    String time = " (?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:[.][0-9]{1,6})?";
    return years
        + "-"
        + DAY
        + (kind == Kind.DATE ? "" : kind == Kind.TIMESTAMP ? time : time + "[+]00");
  }
}
