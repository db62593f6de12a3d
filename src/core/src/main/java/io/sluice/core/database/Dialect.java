package io.sluice.core.database;

import java.util.Optional;

/** What differs between databases. Everything else is standard SQL, written once in the core. */
public interface Dialect {

  /** What not every database can do. */
  enum Capability {
    SAVEPOINTS,
    /** Foreign keys can be dropped and added again within the transaction that writes. */
    BULK,
    /** One insert may hold parents and their children, in any order. */
    PARENTS_IN_ANY_ORDER,
    /** Rows of a self-referencing table can be deleted with their children in one transaction. */
    DELETE_WITH_CHILDREN
  }

  /** The product's name, for messages. */
  String name();

  boolean can(Capability capability);

  Syntax syntax();

  Catalog catalog();

  Conversions conversions();

  Workspace workspace();

  BulkLoader bulkLoader();

  TargetWriter targetWriter();

  Locks locks();

  /** Empty where Sluice can neither make nor alter users' tables. */
  default Optional<Definitions> definitions() {
    return Optional.empty();
  }
}
