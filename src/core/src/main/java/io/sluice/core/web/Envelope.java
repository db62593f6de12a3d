package io.sluice.core.web;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.sluice.core.input.file.FileLimits;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a page says besides its rows: in its headers, and around them. */
final class Envelope {
  static final String HEADER = "header ";

  private static final String LINK_HEADER = HEADER + "Link";
  private static final String TOTAL_HEADER = HEADER + "X-Total-Count";
  private static final List<String> ODATA_LINKS =
      List.of("/@odata.nextLink", "/@nextLink", "/odata.nextLink", "/d/__next");
  private static final Pattern SIGN_OF_MORE =
      Pattern.compile(
          "(?i).*/(_*next(_?(page|link|ur[il]|href|cursor|token|offset|records))*(/.*)?"
              + "|has_?(more|next(_?page)?)|continuation_?token)");
  private static final Pattern COUNT_OF_ROWS =
      Pattern.compile(
          "(?i).*/(@?odata\\.|@|__)?(count|total(_?(count|size|items|rows|records|results|elements|entries))?)");
  private static final Pattern COUNT_OF_PAGES =
      Pattern.compile("(?i).*/((total_?|num_?)?pages|page_?count|last_?page)");
  private static final int DEEPEST = 10;
  private static final int MOST_SIGNS = 50;
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(FileLimits.ROW_CHARACTERS).build())
          .build();

  private final Answer answer;
  private final List<String> wanted;
  private final Map<String, String> values = new HashMap<>();
  private boolean isBare;
  private boolean isOldOData;

  /**
   * Reads the page once, past its arrays.
   *
   * @param page null if the answer has no body
   * @param wanted places, each a path from the top or {@code header NAME}
   */
  Envelope(Answer answer, @Nullable SourceFile page, List<String> wanted) throws IOException {
    this.answer = answer;
    this.wanted = Stream.concat(wanted.stream(), ODATA_LINKS.stream()).toList();
    this.isBare = page == null;
    if (page == null) {
      return;
    }
    if (!page.path().endsWith(".json")) {
      if (wanted.stream().anyMatch(place -> !place.startsWith(HEADER))) {
        throw page.fault("the paths under `next` need JSON. Ask the service for that.");
      }
      if (page.path().endsWith(".xml")) {
        XmlEnvelope.read(page, ODATA_LINKS.get(0), this::note);
      }
      return;
    }
    try (JsonParser json = JSON.createParser(page.open())) {
      if (json.nextToken() == JsonToken.START_OBJECT) {
        isBare = true;
        read(json, "", 0);
      }
    } catch (JsonProcessingException e) {
      throw page.fault("the page is not well-formed JSON, or is cut off. Run again.");
    }
  }

  private void read(JsonParser json, String path, int depth) throws IOException {
    JsonToken token = json.currentToken();
    isOldOData |= path.equals("/d") && token.isStructStart();
    if (token == JsonToken.START_OBJECT && depth < DEEPEST) {
      while (json.nextToken() == JsonToken.FIELD_NAME) {
        String name = json.currentName();
        json.nextToken();
        read(json, path + "/" + name, depth + 1);
      }
    } else if (token == JsonToken.START_ARRAY
        && wanted.stream().anyMatch(place -> place.startsWith(path + "["))) {
      isBare = false;
      for (int item = 1; json.nextToken() != JsonToken.END_ARRAY; item++) {
        read(json, path + "[" + item + "]", depth + 1);
      }
    } else if (token.isStructStart()) {
      isBare = false;
      json.skipChildren();
    } else {
      isBare &= wanted.contains(path);
      note(path, token == JsonToken.VALUE_NULL ? "" : json.getText());
    }
  }

  private void note(String path, String value) {
    boolean mayBeSign =
        values.size() < MOST_SIGNS
            && Stream.of(SIGN_OF_MORE, COUNT_OF_ROWS, COUNT_OF_PAGES)
                .anyMatch(name -> name.matcher(path).matches());
    if (mayBeSign || wanted.contains(path)) {
      values.put(path, value);
    }
  }

  /** Whether it has nothing but what paging asks for. Some services leave an empty list out. */
  boolean isBare() {
    return isBare;
  }

  /** Whether it is wrapped as OData's versions 1 and 2 wrap theirs. */
  boolean isOldOData() {
    return isOldOData;
  }

  /** Whether the place is there, if only with a null. */
  boolean has(String place) {
    return values.containsKey(place) || at(place).isPresent();
  }

  /** The value at a place, unless it is null or blank. */
  Optional<String> at(String place) {
    Optional<String> value;
    if (place.equalsIgnoreCase(LINK_HEADER)) {
      value = answer.nextLink();
    } else if (place.startsWith(HEADER)) {
      value = answer.header(place.substring(HEADER.length()));
    } else {
      value = Optional.ofNullable(values.get(place));
    }
    return value.filter(text -> !text.isBlank());
  }

  /** The next page as a standard names it: the Link header, or OData. */
  Optional<String> standardLink() {
    return Stream.concat(Stream.of(LINK_HEADER), ODATA_LINKS.stream())
        .flatMap(place -> at(place).stream())
        .findFirst();
  }

  /** A place whose name and value suggest that there are more rows than these. */
  Optional<String> signOfMore(long rows) {
    return Stream.concat(values.keySet().stream().sorted(), Stream.of(LINK_HEADER, TOTAL_HEADER))
        .filter(place -> at(place).filter(value -> saysMore(place, value, rows)).isPresent())
        .findFirst();
  }

  private static boolean saysMore(String place, String value, long rows) {
    if (place.equals(LINK_HEADER) || wantsMore(place)) {
      return !value.matches("false|0|-1");
    }
    long count = value.matches("\\d{1,18}") ? Long.parseLong(value) : 0;
    boolean countsRows = place.equals(TOTAL_HEADER) || COUNT_OF_ROWS.matcher(place).matches();
    return countsRows ? count > rows : count > 1 && COUNT_OF_PAGES.matcher(place).matches();
  }

  private static boolean wantsMore(String path) {
    return ODATA_LINKS.contains(path) || SIGN_OF_MORE.matcher(path).matches();
  }
}
