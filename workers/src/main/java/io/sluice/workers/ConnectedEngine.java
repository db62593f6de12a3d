package io.sluice.workers;

import io.sluice.core.run.OpenRun;

/**
 * The engine that this process talks to.
 *
 * @param embedded whether it is in this process, so that no other can attend its runs
 */
public record ConnectedEngine(String id, boolean embedded) {
  public boolean has(OpenRun run) {
    return run.engineId().equals(id);
  }
}
