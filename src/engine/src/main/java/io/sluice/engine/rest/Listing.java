package io.sluice.engine.rest;

import io.sluice.engine.state.SearchIndex;
import java.util.Set;

/**
 * What a search for one kind of thing may ask.
 *
 * @param key the field that settles the order last
 * @param exactFilters those that take a value and no operators
 * @param states all that Camunda knows, whether or not they occur here
 */
record Listing(
    SearchIndex.Kind kind,
    String noun,
    String key,
    Set<String> exactFilters,
    Set<String> advancedFilters,
    Set<String> sorts,
    Set<String> states) {

  static final Listing INSTANCES =
      new Listing(
          SearchIndex.Kind.INSTANCE,
          "Process instance",
          "processInstanceKey",
          words("hasIncident"),
          words(
              """
              processInstanceKey processDefinitionKey processDefinitionId processDefinitionName
              processDefinitionVersion processDefinitionVersionTag parentProcessInstanceKey
              parentElementInstanceKey startDate endDate state tenantId
              """),
          words(
              """
              processInstanceKey processDefinitionKey processDefinitionId processDefinitionName
              processDefinitionVersion processDefinitionVersionTag parentProcessInstanceKey
              parentElementInstanceKey startDate endDate state tenantId hasIncident
              """),
          words("ACTIVE COMPLETED TERMINATED"));

  static final Listing INCIDENTS =
      new Listing(
          SearchIndex.Kind.INCIDENT,
          "Incident",
          "incidentKey",
          words(
              """
              incidentKey processDefinitionKey processDefinitionId processInstanceKey errorType
              errorMessage elementId elementInstanceKey state jobKey tenantId
              """),
          words("creationTime"),
          words(
              """
              incidentKey processDefinitionKey processDefinitionId processInstanceKey errorType
              errorMessage elementId elementInstanceKey state jobKey tenantId creationTime
              """),
          words("ACTIVE MIGRATED RESOLVED PENDING"));

  private static Set<String> words(String text) {
    return Set.of(text.strip().split("\\s+"));
  }
}
