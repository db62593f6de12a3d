package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.load.VersionsModel.Change;
import io.sluice.core.database.Dialect;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import io.sluice.core.run.RunResult;
import io.sluice.core.undo.Undo;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Changes in any order and batches, with bad rows fixed at any time, give the versions of {@link
 * VersionsModel}. A history is one key's changes. Many share a table and its runs, in each of which
 * one step loads a feed and one a full extract. Every fifth key begins as an inferred member.
 *
 * <p>{@code -Dversions.histories=2000} tries more, {@code -Dversions.seed=N} others, and {@code
 * -Dversions.keys=N} puts that many in a table.
 */
abstract class AnyOrderContract extends LoadCase {
  private static final int KEYS = Integer.getInteger("versions.keys", 125);
  private static final int RUNS = 4;
  private static final LocalDate FIRST_DAY = LocalDate.of(2024, 1, 1);
  private static final List<String> BAD_CITIES = List.of("A1", "A2", "B1", "B2");
  private static final String UNREADABLE = "x";

  private final Map<Integer, List<Change>> changes = new TreeMap<>();
  private final Map<Integer, Integer> memberFirstDays = new TreeMap<>();
  private Random random = new Random(0);

  /** What defines the column {@code sk} in a table of this name. */
  abstract String surrogateKey(String table);

  /** Has the database keep the table to one current version of a key, if it can. */
  void allowOneCurrent(String table) {}

  @Test
  void theHistoryDependsOnlyOnTheChanges() {
    int seed = Integer.getInteger("versions.seed", 0);
    for (int done = 0; done < Integer.getInteger("versions.histories", KEYS); done += KEYS) {
      play(seed + done / KEYS * 5);
    }
  }

  /** The seed's bits choose the options, so that 16 tables in a row meet all their combinations. */
  private void play(int seed) {
    random = new Random(seed);
    changes.clear();
    String table = "d" + seed;
    boolean hasSurrogate = (seed & 1) == 0;
    boolean hasExtracts = seed % 7 != 6;
    boolean undoes = seed % 11 < 5;
    String openEnd = (seed & 2) == 0 ? "~" : "9999-12-31";
    define(table, hasSurrogate, openEnd, (seed & 4) == 0, (seed & 8) != 0, undoes);
    memberFirstDays.clear();
    for (int id = 4; id < KEYS; id += 5) {
      memberFirstDays.put(id, 1 + random.nextInt(15));
      changes.put(id, new ArrayList<>());
    }
    write(
        "facts.csv",
        "id,sold_on",
        memberFirstDays.keySet().stream().map(id -> id + ",2000-01-01").toList());
    List<List<String>> feeds = feeds();
    List<Integer> days = new ArrayList<>(List.of(3, 6, 9, 12));
    Collections.shuffle(days, random);
    int incomplete = seed % 3 == 0 ? days.get(random.nextInt(RUNS)) : 0;
    String identities =
        "select %s from %s where id %% 5 <> 4"
            .formatted(hasSurrogate ? "sk, id, city" : "distinct id", table);
    for (int run = 0; run < RUNS; run++) {
      int day = days.get(run);
      write("feed.csv", "op,id,city,email,changed_on", feeds.get(run));
      write("full.csv", "id,city,email", hasExtracts ? extract(day, day == incomplete) : List.of());
      List<String> before = database.rows(identities);
      if (run == 2 && undoes) {
        loadAndUndo(table, day);
      }
      run(RunRequest.Mode.RUN, day);
      assertThat(database.rows(identities)).as("surrogate keys, seed %d", seed).containsAll(before);
      fix(List.of(BAD_CITIES.get(random.nextInt(BAD_CITIES.size()))));
      if (random.nextInt(4) == 0) {
        run(RunRequest.Mode.REPLAY, day);
      }
    }
    fix(BAD_CITIES);
    if (hasExtracts && incomplete > 0) {
      sluice.fix("id=" + UNREADABLE, "id=0");
    }
    run(RunRequest.Mode.REPLAY, 1);

    assertErrors();
    List<String> versions =
        database.rows(
            "select id, city, email, valid_from, valid_to, is_current from %s order by id, valid_from"
                .formatted(table));
    changes.forEach(
        (id, ofKey) ->
            assertThat(versions.stream().filter(version -> version.startsWith(id + "|")))
                .as("seed %d, extracts of the days %s, %s", seed, days, ofKey)
                .containsExactlyElementsOf(
                    VersionsModel.versions(
                        memberFirstDays.containsKey(id)
                            ? VersionsModel.withMember(id, ofKey)
                            : ofKey,
                        openEnd)));
    assertRows(
        "select count(*) from f%1$s f join %1$s d on d.%2$s = f.found where d.valid_from = '1900-01-01'"
            .formatted(table, hasSurrogate ? "sk" : "id"),
        String.valueOf(memberFirstDays.size()));
  }

  private void loadAndUndo(String table, int day) {
    List<String> before = state(table);
    run(RunRequest.Mode.RUN, day);
    RunResult undone = new Undo(sluice.project()).perform(sluice.runId(), false, "steward");

    assertThat(undone.status()).as("%s", undone.steps()).isNotEqualTo(Status.ERROR);
    assertThat(state(table)).isEqualTo(before);
  }

  private List<String> state(String table) {
    return Stream.of(
            table,
            work("inferred_members"),
            work("history_marks"),
            work("history_extracts"),
            work("history_tables"))
        .flatMap(name -> database.rows("select * from " + name).stream().sorted())
        .toList();
  }

  private void define(
      String table,
      boolean hasSurrogate,
      String openEnd,
      boolean recycles,
      boolean inChunks,
      boolean undoes) {
    sql(
        """
        create table %s (%s id int not null, city varchar(9) check (city in ('A', 'B')), email varchar(9),
          valid_from date not null, valid_to date, is_current int not null, unique (id, valid_from), check (valid_to > valid_from))"""
            .formatted(table, hasSurrogate ? "sk " + surrogateKey(table) + "," : ""));
    allowOneCurrent(table);
    sql(
        "create table f%s (id int primary key, found int not null%s)"
            .formatted(
                table,
                // DuckDB would refuse to close a version that has children, under the table's
                // CHECK.
                hasSurrogate && can(Dialect.Capability.DELETE_WITH_CHILDREN)
                    ? ", foreign key (found) references %s (sk)".formatted(table)
                    : ""));
    String shared =
        "target: %s, strategy: history, key: [id], errors: {recycle: %s}, recovery: {strategy: %s}, history: {from: valid_from, to: valid_to, current: is_current, overwrite: [email], %s"
            .formatted(
                table,
                recycles,
                inChunks ? "resume, commit_every: " + KEYS / 2 : "restart",
                openEnd.equals("~") ? "" : "open_end: " + openEnd + ",");
    sluice.define(
        """
        %2$s
        params: {day: {type: date}}
        steps:
          - {name: facts, source: {file: facts.csv}, target: f%3$s, strategy: incremental_update, columns: {found: d.%4$s},
             lookups: {d: {table: %3$s, match: {id: id}, as_of: {at: sold_on, from: valid_from, to: valid_to}, insert_missing: {email: "'e'"}}}}
          - {name: feed, source: {file: feed.csv}, delete_when: op = 'D', %1$s at: changed_on}}
          - {name: whole, source: {file: full.csv}, delete_missing: true, max_delete: 100%%, %1$s at: ":day"}}
        """
            .formatted(shared, undoes ? "undo: 7d" : "", table, hasSurrogate ? "sk" : "id"));
  }

  /** Each key's changes, on days without an extract, dealt to the runs. Some come twice. */
  private List<List<String>> feeds() {
    List<List<String>> feeds = new ArrayList<>();
    for (int run = 0; run < RUNS; run++) {
      feeds.add(new ArrayList<>());
    }
    for (int id = 0; id < KEYS; id++) {
      int density = random.nextInt(8);
      for (int day = 1; day <= 14; day++) {
        if (day % 3 != 0 && random.nextInt(10) < density) {
          boolean deletes = random.nextInt(5) == 0;
          if (!deletes && day < memberFirstDays.getOrDefault(id, 0)) {
            continue;
          }
          Change change = change(id, day, deletes);
          String line =
              "%s,%s,%s".formatted(change.deletes() ? "D" : "U", line(change), change.day());
          do {
            feeds.get(random.nextInt(RUNS)).add(line);
          } while (random.nextInt(8) == 0);
        }
      }
    }
    feeds.forEach(feed -> Collections.shuffle(feed, random));
    return feeds;
  }

  /** While one row's key cannot be read, an extract says of no key that it is absent. */
  private List<String> extract(int day, boolean incomplete) {
    List<String> lines = new ArrayList<>();
    for (int id = 0; id < KEYS; id++) {
      if (incomplete && id == 0) {
        lines.add(line(change(id, day, false)).replaceFirst("0", UNREADABLE));
      } else if (memberFirstDays.containsKey(id)) {
        // Whether an extract that lacks a member closes it depends on whether it is filled by then.
        if (day >= memberFirstDays.get(id)) {
          lines.add(line(change(id, day, false)));
        }
      } else if (random.nextInt(4) > 0) {
        lines.add(line(change(id, day, false)));
      } else if (!incomplete) {
        change(id, day, true);
      }
    }
    return lines;
  }

  private Change change(int id, int day, boolean deletes) {
    String city = List.of("A", "A", "A", "B", "B", "").get(random.nextInt(6));
    Change change =
        new Change(
            id,
            FIRST_DAY.plusDays(day - 1),
            deletes,
            city,
            random.nextInt(3) == 0 ? "e" + day : "e");
    changes.computeIfAbsent(id, unused -> new ArrayList<>()).add(change);
    return change;
  }

  private String line(Change change) {
    boolean isBad = !change.city().isEmpty() && random.nextInt(6) == 0;
    return "%d,%s%s,%s"
        .formatted(change.id(), change.city(), isBad ? 1 + random.nextInt(2) : "", change.email());
  }

  private void write(String file, String header, List<String> lines) {
    sluice.write(
        file,
        header + "\n" + lines.stream().map(line -> line + "\n").collect(Collectors.joining()));
  }

  private void fix(List<String> cities) {
    List<String> open = sluice.errors().stream().map(row -> row.values().get("city")).toList();
    cities.stream()
        .filter(open::contains)
        .forEach(city -> sluice.fix("city=" + city, "city=" + city.charAt(0)));
  }

  private void run(RunRequest.Mode mode, int day) {
    assertThat(sluice.run(VersionsContract.onDay(mode, FIRST_DAY.plusDays(day - 1).toString())))
        .allSatisfy(
            step -> assertThat(step.status()).as(step.message()).isNotEqualTo(Status.ERROR));
  }
}
