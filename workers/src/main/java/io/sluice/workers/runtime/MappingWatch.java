package io.sluice.workers.runtime;

import io.sluice.bpmn.Schedule;
import io.sluice.core.database.Session;
import io.sluice.core.input.file.SourceFiles;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Runs;
import io.sluice.core.ledger.Status;
import io.sluice.core.mapping.FileDelivery;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Parameter;
import io.sluice.core.project.Project;
import io.sluice.core.resume.Appends;
import io.sluice.core.run.Firings;
import io.sluice.core.run.OpenRun;
import io.sluice.core.run.RunOpening;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunRecords;
import io.sluice.core.run.RunSummary;
import io.sluice.core.run.ScheduleMark;
import io.sluice.core.store.FileStores;
import io.sluice.spi.source.SourceFile;
import io.sluice.workers.WorkerContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one mapping's model deployed as its file changes, and fires its schedule and file trigger.
 */
final class MappingWatch {
  private static final Logger log = LoggerFactory.getLogger(MappingWatch.class);
  private static final Duration BETWEEN_LISTINGS = Duration.ofMinutes(1);

  private final WorkerContext context;
  private final Project project;
  private final Launcher launcher;
  private final String name;
  private Optional<String> version = Optional.empty();
  private @Nullable Mapping mapping;
  private @Nullable Schedule schedule;

  /** A schedule that has never fired does not catch up on the time before this. */
  private Instant scheduledSince = Instant.now();

  /** Until then the ledger need not be asked. */
  private Instant nextFiring = Instant.MIN;

  private Instant nextPoll = Instant.MIN;
  private Instant nextListing = Instant.now().plus(BETWEEN_LISTINGS);
  private Set<String> filesAtLastLook = Set.of();
  private final Set<String> firedFiles = new HashSet<>();
  private final Set<String> waitedFor = new HashSet<>();

  MappingWatch(WorkerContext context, Launcher launcher, String name) {
    this.context = context;
    this.project = context.project();
    this.launcher = launcher;
    this.name = name;
  }

  /** What fails, as when the database is down, is tried again at the next look. */
  synchronized void look() {
    Mapping current = current();
    if (schedule != null && !nextFiring.isAfter(Instant.now())) {
      fireSchedule(current, schedule);
    }
    String glob = current.triggers().file();
    if (glob != null) {
      lookForFiles(current, glob);
    }
  }

  private Mapping current() {
    Optional<String> found =
        versionOf(project.folder().path().resolve("mappings").resolve(name + ".yaml"));
    if (mapping != null && Instant.now().isAfter(nextListing)) {
      nextListing = Instant.now().plus(BETWEEN_LISTINGS);
      // A step may repeat over tables, which come and go while the file stays the same.
      if (!project.folder().relisted(name).text().equals(mapping.text())) {
        version = Optional.empty();
      }
    }
    if (mapping == null || !found.equals(version)) {
      Mapping edited = project.folder().mapping(name);
      launcher.prepare(edited, RunRequest.Mode.RUN);
      if (mapping != null && !spellingOf(mapping).equals(spellingOf(edited))) {
        if (edited.triggers().schedule() == null) {
          project
              .prepared(project.databaseOf(edited).name())
              .write(session -> new ScheduleMark(session, name).forget());
        }
        scheduledSince = Instant.now();
        nextFiring = Instant.MIN;
      }
      schedule = Schedule.of(edited).orElse(null);
      mapping = edited;
      version = found;
    }
    return mapping;
  }

  /**
   * A file has arrived once it is the same at two looks. Those that arrive together share a run.
   */
  private void lookForFiles(Mapping current, String glob) {
    FileDelivery delivery = FileDelivery.watchedBy(current, glob);
    String connection = delivery.connection();
    if (connection != null) {
      if (Instant.now().isBefore(nextPoll)) {
        return;
      }
      nextPoll =
          Instant.now()
              .plus(FileStores.settings(project.folder(), connection, current.origin()).poll());
    }
    Set<String> files = new HashSet<>();
    for (SourceFile file :
        SourceFiles.settled(SourceFiles.of(project, glob, delivery), settle(current))) {
      String version =
          file.content()
              .version()
              .orElse(file.stamp().size() + " " + file.stamp().modified().toEpochMilli());
      files.add("file " + file.path() + " " + version);
    }
    Set<String> arrived = new TreeSet<>(files);
    arrived.retainAll(filesAtLastLook);
    arrived.removeAll(firedFiles);
    filesAtLastLook = files;
    firedFiles.retainAll(files);
    if (!arrived.isEmpty() && fireFiles(current, arrived)) {
      firedFiles.addAll(arrived);
    }
  }

  /** Starts one run for all the firings that are due, also those of a time when nothing served. */
  private void fireSchedule(Mapping current, Schedule times) {
    String spelling = spellingOf(current);
    fire(
        current,
        (session, firings) -> {
          ScheduleMark mark = new ScheduleMark(session, name);
          Optional<Instant> stored = mark.firedUntil(spelling);
          Instant now = Instant.now();
          Instant due = times.next(stored.orElse(scheduledSince));
          if (due.isAfter(now)) {
            if (stored.isEmpty()) {
              mark.set(spelling, scheduledSince);
            } else {
              nextFiring = due;
            }
            return Optional.empty();
          }
          if (isHeldUp(session)) {
            return Optional.empty();
          }
          if (current.params().values().stream().noneMatch(Parameter::followsTheDay)) {
            mark.set(spelling, now);
            return open(session, current, "the schedule", now);
          }
          return fireDay(session, current, due, now);
        });
  }

  /** Where parameters follow the day, each day that is due has its own run, the oldest first. */
  private Optional<String> fireDay(Session session, Mapping current, Instant due, Instant now) {
    LocalDate day = current.triggers().dayAt(due);
    if (new Runs(session)
        .alive(Runs.Filter.ofMapping(name)).values().stream()
            .anyMatch(other -> !other.mode().isDry() && !day.toString().equals(other.day()))) {
      return Optional.empty();
    }
    Instant lastSecond =
        day.plusDays(1).atStartOfDay(current.triggers().zone()).toInstant().minusSeconds(1);
    new ScheduleMark(session, name)
        .set(spellingOf(current), now.isBefore(lastSecond) ? now : lastSecond);
    return open(session, current, "the schedule", due);
  }

  /** Starts a run, unless each of the files has had one. Returns false if they have to wait. */
  private boolean fireFiles(Mapping current, Set<String> causes) {
    AtomicBoolean waits = new AtomicBoolean();
    fire(
        current,
        (session, firings) -> {
          List<String> fresh =
              causes.stream().filter(cause -> firings.runOf(cause).isEmpty()).toList();
          waits.set(isHeldUp(session));
          Optional<String> runId =
              fresh.isEmpty() || waits.get()
                  ? Optional.empty()
                  : open(session, current, "a file's arrival", Instant.now());
          runId.ifPresent(id -> fresh.forEach(cause -> firings.record(cause, id)));
          return runId;
        });
    return !waits.get();
  }

  /**
   * Launches the run that is opened under the firings' lock. If that fails, the sweeper repeats it.
   */
  private void fire(Mapping current, BiFunction<Session, Firings, Optional<String>> opener) {
    project
        .prepared(project.databaseOf(current).name())
        .transaction(
            session ->
                opener
                    .apply(session, Firings.lock(session, name))
                    .flatMap(runId -> new RunRecords(session, runId).summary()))
        .ifPresent(
            started -> {
              log.info("Starting run {} of '{}' for its trigger", started.id(), name);
              launcher.launch(started);
            });
  }

  private Optional<String> open(Session session, Mapping current, String trigger, Instant firing) {
    RunOpening opening =
        RunOpening.of(
            session.database(), current, RunOptions.DEFAULT, current.triggers().dayAt(firing));
    Optional<String> repeat = new Appends(project, current).repeatedBy(opening.request());
    repeat.ifPresent(why -> log.warn("The trigger of '{}' has fired. {}", name, why));
    return repeat.isPresent()
        ? Optional.empty()
        : Optional.of(opening.record(session, context.engine().id(), trigger));
  }

  /**
   * A run that was suspended is waited for until it has ended, so that newer rows come after its
   * own.
   */
  private boolean isHeldUp(Session session) {
    List<RunSummary> open =
        OpenRun.all(session).stream()
            .map(OpenRun::run)
            .filter(
                run ->
                    run.mapping().equals(name) && !run.mode().isDry() && !run.status().hasEnded())
            .toList();
    waitedFor.retainAll(open.stream().map(RunSummary::id).toList());
    open.stream()
        .filter(
            run ->
                run.status() == Status.SUSPENDED
                    || context.suspensions().unrecorded(run.id()).isPresent())
        .filter(run -> waitedFor.add(run.id()))
        .forEach(
            run ->
                log.warn(
                    "The trigger of '{}' waits for run {}, which is suspended", name, run.id()));
    return !waitedFor.isEmpty();
  }

  private static String spellingOf(Mapping mapping) {
    return mapping.triggers().schedule() + " " + mapping.triggers().timezone();
  }

  /** A run that came sooner would pass the file over, and nothing would start another. */
  private static Duration settle(Mapping current) {
    return current
        .files()
        .flatMap(file -> Stream.ofNullable(file.settle()))
        .max(Comparator.naturalOrder())
        .orElse(Duration.ZERO);
  }

  private static Optional<String> versionOf(Path file) {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      return Optional.of(attributes.size() + " " + attributes.lastModifiedTime().toMillis());
    } catch (IOException removedMeanwhile) {
      return Optional.empty();
    }
  }
}
