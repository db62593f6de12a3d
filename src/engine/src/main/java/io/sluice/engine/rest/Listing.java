package io.sluice.engine.rest;

import java.util.Set;

/**
 * What a search for one kind of thing may ask.
 *
 * @param key the field that settles the order last
 * @param exactFilters those that take a value and no operators
 * @param states all that Camunda knows, whether or not they occur here
 */
record Listing(
    String key,
    Set<String> exactFilters,
    Set<String> advancedFilters,
    Set<String> sorts,
    Set<String> states) {

  static final Listing INSTANCES =
      new Listing(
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

  static final Listing USER_TASKS =
      new Listing(
          "userTaskKey",
          words(
              """
              userTaskKey processDefinitionKey processDefinitionId processInstanceKey elementId
              elementInstanceKey name
              """),
          words(
              """
              state assignee priority candidateGroup candidateUser tenantId creationDate
              completionDate followUpDate dueDate
              """),
          words("creationDate completionDate followUpDate dueDate priority name"),
          words(
              "CREATING CREATED ASSIGNING UPDATING COMPLETING COMPLETED CANCELING CANCELED FAILED"));

  /** Those of one user task. */
  static final Listing VARIABLES =
      new Listing(
          "variableKey",
          Set.of(),
          words("name"),
          words("value name tenantId variableKey scopeKey processInstanceKey"),
          Set.of());

  private static Set<String> words(String text) {
    return Set.of(text.strip().split("\\s+"));
  }
}
