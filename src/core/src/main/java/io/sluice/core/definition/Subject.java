package io.sluice.core.definition;

import io.sluice.core.database.Definitions;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.supply.Supply;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.ledger.Drafts;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.spi.yaml.Origin;
import java.util.Optional;
import java.util.regex.Pattern;

/** A step whose target may be made or altered, in one run. */
record Subject(RunDefinition run, Mapping mapping, LoadStep step, Supply supply) {
  private static final Pattern WORD = Pattern.compile("[A-Za-z][A-Za-z0-9_]*");

  /** Whether a name could be one of SQL's own words. */
  static boolean isWord(String name) {
    return WORD.matcher(name).matches();
  }

  Definitions definitions(Session session) {
    return session
        .dialect()
        .definitions()
        .orElseThrow(
            () ->
                step.origin()
                    .at("target")
                    .invalid(
                        "Sluice cannot make or alter tables on %s. Remove 'create' and 'evolve', and do it in SQL."
                            .formatted(session.dialect().name())));
  }

  /** The target as this run meets it. */
  Optional<TableShape> target(Session session) {
    return Drafts.find(session, run, step.target());
  }

  /** The name for the table that is to be made, if it may have it. */
  TableName newName(Session session) {
    Definitions definitions = definitions(session);
    Origin origin = step.origin().at("target");
    String written = step.target().strip();
    TableName name =
        definitions
            .nameOf(session, written)
            .orElseThrow(
                () ->
                    origin.invalid(
                        "'%s' cannot be the name of a table on %s. Use letters, digits and _, after SCHEMA. where it has schemas."
                            .formatted(written, session.dialect().name())));
    definitions
        .limitPassedBy(name.name())
        .ifPresent(
            limit -> {
              throw origin.invalid(
                  "The name '%s' is too long for a table: the limit is %s. Choose a shorter one."
                      .formatted(name.name(), limit));
            });
    // A copy may keep the name that its source has.
    boolean copied =
        step.source()
            .tableName()
            .filter(table -> InputNames.bare(table).endsWith(InputNames.bare(written)))
            .isPresent();
    if (!copied && isWord(written) && definitions.isReserved(session, written)) {
      throw origin.invalid(
          "'%1$s' is a reserved word on %2$s, so every query would need quotes around it. Choose another name for the table, or put it in double quotes: '\"%1$s\"'."
              .formatted(written, session.dialect().name()));
    }
    return name;
  }
}
