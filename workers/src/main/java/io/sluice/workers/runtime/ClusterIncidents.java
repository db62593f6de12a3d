package io.sluice.workers.runtime;

import io.camunda.client.api.search.response.Incident;
import io.sluice.workers.gateway.Gateway;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds incidents by a cluster's search. That of a job goes by the job's key, as elsewhere. */
record ClusterIncidents(Gateway gateway) implements Incidents {
  @Override
  public Map<Long, String> within(long instanceKey) {
    Map<Long, String> messages = new HashMap<>();
    if (gateway.canSearch()) {
      for (Incident incident : gateway.incidentsWithin(instanceKey).orElse(List.of())) {
        Long jobKey = incident.getJobKey();
        messages.put(
            jobKey != null && jobKey > 0 ? jobKey : incident.getIncidentKey(),
            "Incident at element '%s' of process '%s': %s"
                .formatted(
                    incident.getElementId(),
                    incident.getProcessDefinitionId(),
                    incident.getErrorMessage()));
      }
    }
    return messages;
  }
}
