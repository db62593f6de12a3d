package io.sluice.engine.runtime;

import io.sluice.engine.model.Form;
import io.sluice.engine.state.Database;
import io.sluice.engine.state.Table;
import java.util.Optional;
import java.util.function.Predicate;

/** The deployed forms. */
public final class Forms {
  /** One version of a form, whose schema is the document with the same key. */
  public record Version(
      long key,
      String tenant,
      String formId,
      int version,
      long deploymentKey,
      String resourceName,
      String checksum)
      implements Table.Row {}

  private final Engine engine;
  private final Table<Version> table;

  Forms(Engine engine, Database database) {
    this.engine = engine;
    this.table = database.table("form", Version.class);
  }

  public Version get(long key) {
    return table.find(key).orElseThrow();
  }

  public String schema(Version form) {
    return engine.documents.find(form.key()).orElseThrow();
  }

  Optional<Version> latest(String tenant, String formId) {
    return newest(tenant, form -> form.formId().equals(formId));
  }

  /** The version that was deployed together with the process. */
  Optional<Version> beside(Definition process, String formId) {
    return newest(
        process.tenant(),
        form -> form.formId().equals(formId) && form.deploymentKey() == process.deploymentKey());
  }

  /** The form of this very file, if that is still its latest version. */
  Optional<Version> unchanged(String tenant, Resource file) {
    return newest(
            tenant,
            form -> form.resourceName().equals(file.name) && form.checksum().equals(file.checksum))
        .filter(form -> latest(tenant, form.formId()).orElseThrow().equals(form));
  }

  Version add(String tenant, long deploymentKey, Resource file, Form form) {
    int number = latest(tenant, form.id()).map(Version::version).orElse(0) + 1;
    Version version =
        new Version(
            engine.nextKey(), tenant, form.id(), number, deploymentKey, file.name, file.checksum);
    table.put(version);
    engine.documents.put(version.key(), form.schema());
    return version;
  }

  private Optional<Version> newest(String tenant, Predicate<Version> wanted) {
    return table
        .all()
        .filter(form -> form.tenant().equals(tenant) && wanted.test(form))
        .reduce((older, newer) -> newer);
  }
}
