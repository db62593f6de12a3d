package io.sluice.core.input.values;

import io.sluice.core.SluiceException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How the names of input columns meet the names of other columns. */
public final class InputNames {
  /** What expressions call a row's file. It is never a column {@code file}. */
  public static final String FILE = "_file";

  private static final Pattern SPACES = Pattern.compile("[\\s\\h]+");

  /** Format and control characters, variation selectors, and the fillers that count as letters. */
  private static final Pattern INVISIBLE =
      Pattern.compile(
          "[\\p{Cf}\\p{Cc}\\x{34f}\\x{115f}\\x{1160}\\x{3164}\\x{ffa0}\\x{fe00}-\\x{fe0f}&&[^\\s]]");

  private static final Pattern NEITHER_LETTER_NOR_DIGIT = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+");

  /**
   * How the names of one list meet those of another.
   *
   * @param partners by the name that was sought
   * @param doubts for a name that has no partner because several fit, all the names involved
   */
  public record Pairs(Map<String, String> partners, Map<String, List<String>> doubts) {}

  private InputNames() {}

  /**
   * A name in lower case, with spaces as underscores. This form is stored, so it must not change.
   */
  public static String normal(String name) {
    return SPACES.matcher(name.strip()).replaceAll("_").toLowerCase(Locale.ROOT);
  }

  /** A name's letters and digits in one case or, if it has none, all that shows of it. */
  public static String bare(String name) {
    String visible = visible(name);
    String letters = NEITHER_LETTER_NOR_DIGIT.matcher(visible).replaceAll("");
    return letters.isEmpty()
        ? visible
        : Normalizer.normalize(letters, Normalizer.Form.NFKC)
            .toUpperCase(Locale.ROOT)
            .toLowerCase(Locale.ROOT);
  }

  /**
   * Finds the column with exactly this name, or else in another letter case, or else with the same
   * letters and digits.
   *
   * @throws SluiceException INVALID where several fit equally well
   */
  public static <T> Optional<T> find(Collection<T> items, Function<T, String> nameOf, String name) {
    return only(items, nameOf, name, UnaryOperator.identity())
        .or(() -> only(items, nameOf, name, InputNames::visible))
        .or(
            () ->
                name.equalsIgnoreCase(FILE)
                    ? Optional.empty()
                    : only(items, nameOf, name, InputNames::bare));
  }

  /** As {@link #find}, for what is no column: its punctuation counts. */
  public static <T> Optional<T> findAsSpelled(
      Collection<T> items, Function<T, String> nameOf, String name) {
    return only(items, nameOf, name, UnaryOperator.identity())
        .or(() -> only(items, nameOf, name, InputNames::visible));
  }

  /**
   * Finds each sought name among the offered ones, as {@link #find} does. Letters and digits alone
   * pair only the names that are left over on both sides, and only one with one.
   */
  public static Pairs pair(Collection<String> sought, Collection<String> offered) {
    Map<String, String> partners = new HashMap<>();
    Map<String, List<String>> doubts = new LinkedHashMap<>();
    Map<String, List<String>> alike = grouped(offered, InputNames::visible);
    List<String> unpaired = new ArrayList<>();
    for (String name : sought) {
      List<String> fitting = alike.getOrDefault(visible(name), List.of());
      if (fitting.isEmpty()) {
        unpaired.add(name);
      } else if (fitting.contains(name) || fitting.size() == 1) {
        partners.put(name, fitting.contains(name) ? name : fitting.get(0));
      } else {
        doubts.put(name, fitting);
      }
    }
    Set<String> free = new LinkedHashSet<>(offered);
    partners.values().forEach(free::remove);
    Map<String, List<String>> freeByLetters = grouped(free, InputNames::bare);
    grouped(unpaired, InputNames::bare)
        .forEach(
            (letters, rivals) -> {
              List<String> fitting = freeByLetters.getOrDefault(letters, List.of());
              if (fitting.size() == 1 && rivals.size() == 1) {
                partners.put(rivals.get(0), fitting.get(0));
              } else if (!fitting.isEmpty()) {
                List<String> all = Stream.concat(fitting.stream(), rivals.stream()).toList();
                rivals.forEach(name -> doubts.put(name, all));
              }
            });
    return new Pairs(partners, doubts);
  }

  /** InputNames for a message: {@code 'a' and 'b'}. */
  public static String quoted(Collection<String> names) {
    return names.stream().collect(Collectors.joining("' and '", "'", "'"));
  }

  private static String visible(String name) {
    return normal(INVISIBLE.matcher(name).replaceAll(""));
  }

  private static Map<String, List<String>> grouped(
      Collection<String> names, UnaryOperator<String> form) {
    return names.stream()
        .collect(Collectors.groupingBy(form, LinkedHashMap::new, Collectors.toList()));
  }

  private static <T> Optional<T> only(
      Collection<T> items, Function<T, String> nameOf, String name, UnaryOperator<String> form) {
    String wanted = form.apply(name);
    List<T> fitting =
        items.stream().filter(item -> form.apply(nameOf.apply(item)).equals(wanted)).toList();
    List<String> names = fitting.stream().map(nameOf).distinct().toList();
    if (names.size() > 1) {
      throw SluiceException.invalid(
          "The name '%s' fits %s. Write it exactly as the one that is meant."
              .formatted(name, quoted(names)));
    }
    return fitting.stream().findFirst();
  }
}
