package com.acme;

import io.sluice.core.flow.JavaNode;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Turns a row with the tags "Red | blue" into one row for "red" and one for "blue". */
public class SplitTags implements JavaNode {

  @Override
  public Map<String, String> columns(Map<String, String> input) {
    input.remove("tags");
    input.put("tag", "text");
    return input;
  }

  @Override
  public Stream<Map<String, String>> transform(
      Stream<Map<String, String>> input, Map<String, String> parameters) {
    return input.flatMap(SplitTags::split);
  }

  private static Stream<Map<String, String>> split(Map<String, String> row) {
    String tags = row.remove("tags");
    if (tags == null) {
      return Stream.empty();
    }
    return Arrays.stream(tags.split("\\|"))
        .map(
            tag -> {
              Map<String, String> tagged = new HashMap<>(row);
              tagged.put("tag", tag.strip().toLowerCase(Locale.ROOT));
              return tagged;
            });
  }
}
