package io.sluice.connectors.load;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** The versions that a set of changes makes, worked out in the order of time and from nothing. */
final class VersionsModel {
  /** A city makes versions, and an email overwrites. */
  record Change(int id, LocalDate day, boolean deletes, String city, String email) {}

  private VersionsModel() {}

  /**
   * The changes of a key that was inferred: the earliest real row holds from the member's start.
   */
  static List<Change> withMember(int id, List<Change> changes) {
    String city =
        changes.stream()
            .filter(change -> !change.deletes())
            .min(Comparator.comparing(Change::day))
            .map(Change::city)
            .orElse("");
    List<Change> all = new ArrayList<>(changes);
    all.add(new Change(id, LocalDate.of(1900, 1, 1), false, city, "e"));
    return all;
  }

  /** One key's versions, each as {@code id|city|email|from|to|current}. */
  static List<String> versions(Collection<Change> changes, String openEnd) {
    List<Change> inOrder = changes.stream().sorted(Comparator.comparing(Change::day)).toList();
    String email =
        inOrder.stream()
            .filter(change -> !change.deletes())
            .map(Change::email)
            .reduce("", (older, newer) -> newer);
    List<String> versions = new ArrayList<>();
    Change open = null;
    for (Change change : inOrder) {
      if (open != null && (change.deletes() || !Objects.equals(change.city(), open.city()))) {
        versions.add(version(open, email, change.day() + "|0"));
        open = null;
      }
      if (open == null && !change.deletes()) {
        open = change;
      }
    }
    if (open != null) {
      versions.add(version(open, email, openEnd + "|1"));
    }
    return versions;
  }

  private static String version(Change first, String email, String end) {
    return "%d|%s|%s|%s|%s"
        .formatted(
            first.id(), first.city().isEmpty() ? "~" : first.city(), email, first.day(), end);
  }
}
