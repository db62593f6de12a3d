package io.sluice.core.flow;

import io.sluice.core.database.Conversions;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.Syntax;
import io.sluice.core.sql.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A row that a node has rejected goes on to its steps among the others, with those of its values
 * that no node would change, and so mostly with its key. One text says all else about it: where it
 * left, how it looked there, and why. That text is a series of labelled parts.
 */
public final class BadRow {

  private static final String START = "\u001f";
  private static final String END_OF_LABEL = "\u001e";

  /** Is the same in the copies that reach a step by several ways. */
  static final Part ID = new Part("id");

  /** The node that rejected it, and at which it re-enters. */
  public static final Part NODE = new Part("node");

  /** The JSON of its values there. */
  public static final Part VALUES = new Part("values");

  /** How its file spells dates and numbers. */
  public static final Part SPELLINGS = new Part("spellings");

  public static final Part MALFORMED = Fault.MALFORMED.part();

  /** Why the step must terminate, if the row has come to a node that needs all rows. */
  public static final Part TERMINATION = new Part("termination");

  /** Marks a stored row that has re-entered, and of which the nodes have left nothing. */
  public static final Part DROPPED = new Part("dropped");

  /** One part. Its methods take and give SQL, and of two parts with one label the first counts. */
  public record Part(String label) {

    public String isIn(String text, Syntax syntax) {
      return syntax.position(syntax.text(opening()), text) + " > 0";
    }

    /** Its content, or null. */
    public String from(String text, Syntax syntax) {
      String rest = syntax.part(text, syntax.text(opening()), 2);
      return Sql.when(isIn(text, syntax), syntax.part(rest, syntax.text(START), 1));
    }

    public String of(Syntax syntax, String content) {
      String safe = "replace(%s, %s, ' ')".formatted(content, syntax.text(START));
      return syntax.concat(List.of(syntax.text(opening()), safe));
    }

    /** The part itself, not its SQL. */
    String of(String content) {
      return opening() + content.replace(START, " ");
    }

    private String opening() {
      return START + label + END_OF_LABEL;
    }
  }

  private BadRow() {}

  /** The text of a row. */
  static String at(String node, long row, String json, String reasons) {
    return NODE.of(node) + ID.of(node + " " + row) + VALUES.of(json) + reasons;
  }

  /** SQL for the text of a row, given SQL for its number, its JSON and its reasons. */
  static String at(String node, String row, String json, String reasons, Dialect dialect) {
    Syntax syntax = dialect.syntax();
    Conversions conversions = dialect.conversions();
    return syntax.concat(
        List.of(
            syntax.text(NODE.of(node) + ID.of(node + " ")),
            conversions.asText(row, conversions.bigint()),
            VALUES.of(syntax, json),
            reasons));
  }

  /** The parts of a row's text, in their order. */
  static Map<Part, String> parts(String text) {
    Map<Part, String> parts = new LinkedHashMap<>();
    for (String part : text.substring(START.length()).split(START, -1)) {
      String[] labelled = part.split(END_OF_LABEL, 2);
      parts.putIfAbsent(new Part(labelled[0]), labelled[1]);
    }
    return parts;
  }

  /** SQL for the hash by which a row is known when it comes again. */
  public static String fingerprint(String text, Syntax syntax) {
    List<String> parts =
        Stream.of(NODE, VALUES, MALFORMED).map(part -> part.from(text, syntax)).toList();
    return Sql.when(text + " is not null", syntax.hash(syntax.concat(parts)));
  }
}
