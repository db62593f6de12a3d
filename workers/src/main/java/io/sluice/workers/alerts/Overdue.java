package io.sluice.workers.alerts;

import io.sluice.core.Json;
import io.sluice.core.Plurals;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.ledger.Outbox;
import io.sluice.core.ledger.Silence;
import io.sluice.core.mapping.Destination;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Finds what has gone on for too long, and says so once a day for as long as it lasts. */
record Overdue(Session session, Destination destination, String mapping) {
  void look() {
    LocalDateTime now = session.database().now();
    Duration noSuccessFor = destination.noSuccessFor();
    if (noSuccessFor != null) {
      LocalDateTime since = new Silence(session, mapping).since();
      Duration late = Duration.between(since.plus(noSuccessFor), now);
      if (!late.isNegative()) {
        tell(
            since + "/" + late.toDays(),
            "no_success",
            " has had no successful run since %1$tF %1$tR UTC".formatted(since),
            "sluice runs",
            Map.of());
      }
    }
    Duration openFor = destination.openFor();
    if (openFor != null && !isTold("open", now.toLocalDate().toString())) {
      LocalDateTime limit = now.minus(openFor);
      long rows =
          ErrorStack.all(session, mapping).stream()
              .mapToLong(stack -> stack.openSince(session, limit))
              .sum();
      if (rows > 0) {
        tell(
            now.toLocalDate().toString(),
            "open",
            " has %s open since before %2$tF %2$tR UTC"
                .formatted(Plurals.count(rows, "row"), limit),
            "sluice errors summary",
            Map.of("open", rows));
      }
    }
  }

  private boolean isTold(String event, String occasion) {
    return new Outbox(session).has(id(event, occasion), destination.name());
  }

  private void tell(
      String occasion, String event, String title, String command, Map<String, Long> counts) {
    Alert alert =
        new Alert(
            event,
            mapping,
            null,
            mapping + title,
            List.of("More: " + command + " " + mapping),
            counts);
    new Outbox(session)
        .add(id(event, occasion), destination.name(), Alert.KIND, mapping, Json.write(alert));
  }

  private String id(String event, String occasion) {
    return UUID.nameUUIDFromBytes(
            String.join("\n", event, mapping, occasion).getBytes(StandardCharsets.UTF_8))
        .toString();
  }
}
