package io.sluice.app.sheet;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rewords a file's fault for a steward, who has no source whose options could be set. */
final class Advice {
  private static final Pattern SENTENCE_END = Pattern.compile("(?<=\\.) (?=[A-Z])");
  private static final Pattern OPTION = Pattern.compile("`([a-z_]+)[`:]");
  private static final String ENCODING =
      "Save it as \"CSV UTF-8\" or as .xlsx, or give its encoding: Excel in the West saves windows-1252.";
  private static final String OTHERWISE =
      "Keep the export's rows under its one header, on one sheet, and save it again as .xlsx.";

  private Advice() {}

  static String forSteward(String fault) {
    Matcher option = OPTION.matcher(fault);
    if (!option.find()) {
      return fault;
    }
    List<String> sentences = List.of(SENTENCE_END.split(fault));
    Stream<String> causes =
        Stream.concat(
            Stream.of(sentences.get(0)),
            sentences.stream().skip(1).filter(sentence -> !OPTION.matcher(sentence).find()));
    return causes.collect(Collectors.joining(" "))
        + " "
        + (option.group(1).equals("encoding") ? ENCODING : OTHERWISE);
  }
}
