package io.sluice.workers.alerts;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.RunEvent;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.lineage.Dataset;
import io.sluice.core.lineage.StepLineage;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run event of OpenLineage 2-0-2. A mapping is the job, and each attempt of a run is a run. */
record LineageEvent(
    String eventType,
    String eventTime,
    String producer,
    String schemaURL,
    Run run,
    Job job,
    List<Data> inputs,
    List<Data> outputs) {
  private static final String PRODUCER = "urn:sluice";
  private static final String SPECIFICATION = "https://openlineage.io/spec/";

  record Run(String runId, Map<String, Facet> facets) {}

  record Job(String namespace, String name, Map<String, Facet> facets) {}

  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  record Data(
      String namespace, String name, Map<String, Facet> facets, Map<String, Facet> outputFacets) {}

  record Facet(
      @JsonProperty("_producer") String producer,
      @JsonProperty("_schemaURL") String schema,
      @JsonAnyGetter Map<String, Object> fields) {
    static Facet of(String version, String name, Map<String, Object> fields) {
      return new Facet(
          PRODUCER,
          "%1$sfacets/%2$s/%3$s.json#/$defs/%3$s".formatted(SPECIFICATION, version, name),
          new TreeMap<>(fields));
    }
  }

  record Inputs(List<StepLineage.Field> inputFields) {}

  /** Empty for a change that OpenLineage has no word for. */
  static Optional<LineageEvent> of(Session session, RunEvent event, String namespace) {
    if (event.status() == Status.SUSPENDED) {
      return Optional.empty();
    }
    List<StepLineage> steps =
        event.status().hasEnded() ? StepLineage.of(session, event.runId()) : List.of();
    Map<String, Object> own =
        Map.of(
            "runId",
            event.runId(),
            "mode",
            event.mode().label(),
            "status",
            event.status().label(),
            "counts",
            event.steps().stream()
                .collect(
                    Collectors.toMap(
                        StepResult::name,
                        step -> step.counts().byLabel(),
                        (first, second) -> first,
                        TreeMap::new)));
    return Optional.of(
        new LineageEvent(
            switch (event.status()) {
              case RUNNING -> "START";
              case ERROR -> "FAIL";
              case ABORTED -> "ABORT";
              default -> "COMPLETE";
            },
            event.at(),
            PRODUCER,
            SPECIFICATION + "2-0-2/OpenLineage.json#/$defs/RunEvent",
            new Run(
                UUID.nameUUIDFromBytes(
                        (event.runId() + "/" + event.attempt()).getBytes(StandardCharsets.UTF_8))
                    .toString(),
                Map.of(
                    "sluice_run",
                    new Facet(
                        PRODUCER,
                        SPECIFICATION + "2-0-2/OpenLineage.json#/$defs/RunFacet",
                        new TreeMap<>(own)))),
            new Job(
                namespace,
                event.mapping(),
                Map.of(
                    "jobType",
                    Facet.of(
                        "2-0-4",
                        "JobTypeJobFacet",
                        Map.of(
                            "processingType",
                            "BATCH",
                            "integration",
                            "SLUICE",
                            "jobType",
                            "JOB")))),
            steps.stream()
                .flatMap(step -> step.inputs().stream())
                .distinct()
                .map(input -> new Data(input.namespace(), input.name(), Map.of(), Map.of()))
                .toList(),
            steps.stream()
                .collect(
                    Collectors.groupingBy(
                        StepLineage::output, LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(output -> output(output.getKey(), output.getValue(), event))
                .toList()));
  }

  private static Data output(Dataset target, List<StepLineage> writers, RunEvent event) {
    Map<String, Inputs> columns = new LinkedHashMap<>();
    writers.forEach(
        step ->
            step.columns()
                .forEach(
                    (column, fields) ->
                        columns.merge(
                            column,
                            new Inputs(fields),
                            (one, other) ->
                                new Inputs(
                                    Stream.concat(
                                            one.inputFields().stream(),
                                            other.inputFields().stream())
                                        .distinct()
                                        .toList()))));
    long written =
        event.steps().stream()
            .filter(step -> writers.stream().anyMatch(writer -> writer.step().equals(step.name())))
            .mapToLong(step -> step.counts().of(Count.INSERTED) + step.counts().of(Count.UPDATED))
            .sum();
    return new Data(
        target.namespace(),
        target.name(),
        Map.of(
            "columnLineage",
            Facet.of("1-2-0", "ColumnLineageDatasetFacet", Map.of("fields", columns))),
        Map.of(
            "outputStatistics",
            Facet.of("1-0-2", "OutputStatisticsOutputDatasetFacet", Map.of("rowCount", written))));
  }
}
