package io.sluice.workers.faults;

import io.sluice.core.SluiceException;
import io.sluice.core.ledger.Status;
import io.sluice.core.run.OpenRun;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunRecords;
import io.sluice.core.run.RunSummary;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run, which is seen to its end as an operator would. */
final class WatchedRun {
  private static final Logger log = LoggerFactory.getLogger(WatchedRun.class);
  private static final Pattern OUTAGE =
      Pattern.compile("Lost the connection|Cannot connect|its connection broke|a full disk");

  private final Order order;
  private final Crew crew;
  private final Warehouse warehouse;
  private final Tripwire tripwire;
  private final Set<String> complaints = new LinkedHashSet<>();
  private int resumes;

  WatchedRun(Order order, Crew crew, Warehouse warehouse, Line line) {
    this.order = order;
    this.crew = crew;
    this.warehouse = warehouse;
    this.tripwire = new Tripwire(order, line, crew.gateway());
  }

  Report.Ending play() {
    log.info("{}", order);
    if (order.jobs().isEmpty()) {
      start();
    } else {
      // Only to save waiting for the timeouts of the jobs that the killed process had.
      order.jobs().forEach(tripwire.disturbance()::expire);
      crew.follow(tripwire);
    }
    String id = warehouse.latestRun();
    Optional<Long> instance =
        warehouse.read(session -> OpenRun.find(session, id)).map(OpenRun::instanceKey);
    tripwire.letJobsBegin();
    Wait.until("the run ends", () -> hasEnded(id));
    Wait.until(
        "its process ends",
        () -> {
          // The last job may still fill it.
          tripwire.disturbance().freeDisk(/* atOnce= */ false);
          return instance.map(crew.gateway()::isGone).orElse(true) && crew.isIdle();
        });
    tripwire.disarm();
    tripwire.disturbance().freeDisk(/* atOnce= */ true);
    if (order.strikes().isEmpty() && order.jobs().isEmpty()) {
      order
          .scenario()
          .requireWork(
              order.day(), warehouse.read(session -> new RunRecords(session, id).result()));
    }
    return new Report.Ending(
        warehouse.describe(), tripwire.points(), resumes, List.copyOf(complaints));
  }

  private void start() {
    if (order.day() == 1) {
      warehouse.empty();
    }
    warehouse.deliver(order.day());
    crew.follow(tripwire);
    Wait.forEngine(crew.gateway().client());
    crew.sluice()
        .start(Scenario.MAPPING, RunOptions.DEFAULT.withMode(order.scenario().mode(order.day())));
  }

  /** Outages may use a job's retries up, and then the run is resumed. */
  private boolean hasEnded(String id) {
    tripwire.disturbance().freeDisk(/* atOnce= */ false);
    if (order.scenario() == Scenario.BULK_REPLACING && !warehouse.hasForeignKeyOn("sale")) {
      complaints.add("The foreign key was seen to be off");
    }
    RunSummary run =
        warehouse.database().read(session -> new RunRecords(session, id).summary().orElseThrow());
    if (run.status() == Status.SUSPENDED) {
      String why = String.valueOf(run.message());
      if (!OUTAGE.matcher(why).find() && !TappedConnection.isForRoom(why)) {
        throw new AssertionError("Suspended, and by no outage: " + why);
      }
      tripwire.disturbance().freeDisk(/* atOnce= */ true);
      resume(id);
    }
    return run.status().hasEnded();
  }

  private void resume(String id) {
    try {
      crew.sluice().resume(id);
      resumes++;
    } catch (SluiceException e) {
      // Another delivery may have finished the run meanwhile. If not, the next look tries again.
      log.info("Not resumed: {}", e.getMessage());
    }
  }
}
