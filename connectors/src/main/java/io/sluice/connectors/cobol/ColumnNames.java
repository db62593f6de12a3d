package io.sluice.connectors.cobol;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Names a copybook's columns so that SQL can spell them, and no two are alike. */
final class ColumnNames {
  private final List<List<String>> paths = new ArrayList<>();
  private final List<String> suffixes = new ArrayList<>();

  /**
   * Adds a column.
   *
   * @param path its name, and those of its groups from the inside out
   * @param suffix its place in tables, such as {@code _2_1}
   */
  void add(List<String> path, String suffix) {
    paths.add(path);
    suffixes.add(suffix);
  }

  /** Names that occur twice get those of their groups before them, as far as is needed. */
  List<String> names() {
    int[] groups = new int[paths.size()];
    List<String> names = new ArrayList<>();
    for (boolean grown = true; grown; ) {
      names.clear();
      for (int i = 0; i < groups.length; i++) {
        names.add(name(i, groups[i]));
      }
      Map<String, Long> uses =
          names.stream().collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
      grown = false;
      for (int i = 0; i < groups.length; i++) {
        if (uses.getOrDefault(names.get(i), 0L) > 1 && groups[i] + 1 < paths.get(i).size()) {
          groups[i]++;
          grown = true;
        }
      }
    }
    Set<String> taken = new HashSet<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      for (int copy = 2; !taken.add(names.get(i)); copy++) {
        names.set(i, name + "_" + copy);
      }
    }
    return names;
  }

  private String name(int column, int groups) {
    StringBuilder name = new StringBuilder(suffixes.get(column));
    for (int i = 0; i <= groups; i++) {
      name.insert(0, paths.get(column).get(i) + (i == 0 ? "" : "_"));
    }
    return spelled(name.toString());
  }

  /** Without the placeholder of COPY REPLACING, as in {@code :CUST:-NAME}. */
  static String spelled(String name) {
    return name.replaceAll(":[^:]*:-?(?=.)", "").replace('-', '_').toLowerCase(Locale.ROOT);
  }
}
