package io.sluice.connectors.sql;

import io.sluice.core.database.BulkLoader;
import io.sluice.core.database.Catalog;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Definitions;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.Dialect.Capability;
import io.sluice.core.database.Locks;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TargetWriter;
import io.sluice.core.database.Workspace;
import java.util.Optional;
import java.util.Set;

/** A dialect put together from its parts. */
public record StandardDialect(
    String name,
    Set<Capability> capabilities,
    Syntax syntax,
    Catalog catalog,
    Conversions conversions,
    Workspace workspace,
    BulkLoader bulkLoader,
    TargetWriter targetWriter,
    Locks locks,
    Optional<Definitions> definitions)
    implements Dialect {

  /** One that makes and alters no user's table. */
  public StandardDialect(
      String name,
      Set<Capability> capabilities,
      Syntax syntax,
      Catalog catalog,
      Conversions conversions,
      Workspace workspace,
      BulkLoader bulkLoader,
      TargetWriter targetWriter,
      Locks locks) {
    this(
        name,
        capabilities,
        syntax,
        catalog,
        conversions,
        workspace,
        bulkLoader,
        targetWriter,
        locks,
        Optional.empty());
  }

  @Override
  public boolean can(Capability capability) {
    return capabilities.contains(capability);
  }
}
