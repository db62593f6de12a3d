package io.sluice.workers.runtime;

import io.camunda.client.api.command.CommandWithTenantStep;
import io.sluice.core.Digests;
import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tells engines apart, since their instances and jobs may have the same keys.
 *
 * @param folder where its state was when it got the id
 * @param former the ids that the state had before it was moved or copied
 */
record EngineIdentity(String id, String folder, List<String> former) {
  private static final String CLUSTER = "cluster";

  /**
   * A work schema belongs to one cluster, whose workers may know it by different addresses. Its
   * tenants do not see each other's instances. A run that was recorded without its tenant belongs
   * to whichever finds its instance.
   */
  static EngineIdentity ofCluster(String tenant) {
    return tenant.equals(CommandWithTenantStep.DEFAULT_TENANT_IDENTIFIER)
        ? new EngineIdentity(CLUSTER, "", List.of())
        : new EngineIdentity(within(CLUSTER, tenant), "", List.of(CLUSTER));
  }

  /** A project takes the jobs only of runs that were started under its present name. */
  EngineIdentity forProject(@Nullable String name) {
    if (name == null) {
      return this;
    }
    String part = "project " + name;
    return new EngineIdentity(
        within(id, part), folder, former.stream().map(old -> within(old, part)).toList());
  }

  private static String within(String id, String part) {
    return id + "/" + Digests.shortHash(part, 16);
  }

  /**
   * The id rests beside the engine's state, and is lost with it. A copy gets a new one, or it would
   * take the original's later runs for its own cancelled ones.
   */
  static EngineIdentity ofEmbedded(Path stateFolder) {
    Path file = stateFolder.resolve("engine.id");
    try {
      String folder = Files.createDirectories(stateFolder).toRealPath().toString();
      List<String> former = new ArrayList<>();
      if (Files.exists(file)) {
        EngineIdentity stored = Json.read(Files.readString(file), EngineIdentity.class);
        if (stored.folder().equals(folder)) {
          return stored;
        }
        former.addAll(stored.former());
        former.add(stored.id());
      }
      EngineIdentity identity = new EngineIdentity(UUID.randomUUID().toString(), folder, former);
      Path draft = Files.writeString(stateFolder.resolve("engine.id-draft"), Json.write(identity));
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      return identity;
    } catch (IOException e) {
      throw SluiceException.failed(
          "Cannot keep the engine's state in %s: %s".formatted(stateFolder, e), e);
    }
  }
}
