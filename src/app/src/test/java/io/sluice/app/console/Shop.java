package io.sluice.app.console;

import io.sluice.app.testing.Shell;
import io.sluice.app.web.WebServer;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.project.Project;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunResult;
import io.sluice.engine.EmbeddedEngine;
import io.sluice.workers.runtime.Camunda;
import io.sluice.workers.runtime.Sluice;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;

/** A tea shop's project on PostgreSQL, served with its engine, workers and console. */
final class Shop implements AutoCloseable {
  private static final String TABLES =
      """
      create table product (id int primary key, code text not null unique);
      insert into product values (1, 'ASSAM'), (2, 'SENCHA'), (3, 'CHAI');
      create table sale (
        id int primary key, sold_on date not null, product_id int not null references product,
        qty int not null constraint positive_qty check (qty > 0), land char(2), amount numeric(9, 2));
      create table balance (account int primary key, euros int not null check (euros >= 0));
      create table note (id int primary key, body varchar(5))""";
  private static final Map<String, String> MAPPINGS =
      Map.of(
          "sales",
          """
          steps:
            - name: sales
              source: {file: sales.csv, types: {qty: integer, price: "decimal(9,2)"}}
              lookups: {product: {table: product, match: {code: product_code}}}
              columns: {product_id: product.id, amount: qty * price}
              target: sale
              strategy: incremental_update
            - {name: statistics, when: steps.sales.rejected = 0, sql: select count(*) from sale}
          """,
          "balances",
          """
          steps:
            - name: balances
              source: {file: balances.csv}
              target: balance
              strategy: incremental_update
              errors: {semantic_key: auto}
          """,
          "notes",
          "steps: [{name: notes, source: {file: notes.csv}, target: note}]",
          "regions",
          """
          flow:
            north: {file: notes.csv}
            south: {file: notes.csv}
            together: {union: [north, south]}
            short: {from: together, filter: "length(body) < 5"}
            settled: {from: short, sort: [id], distinct: true}
          steps: [{name: regions, source: {flow: settled}, target: note}]
          """,
          "month_end",
          """
          params: {gate: {type: integer}}
          steps:
            - {name: wait, sql: "select pg_advisory_xact_lock(:gate)"}
            - {name: close, sql: select * from closing, on_failure: suspend}
          """,
          "unfinished",
          "stpes: []");

  final TestDatabase database = TestDatabase.postgresql();

  /** Between Sluice and the database. */
  final Intermediary line;

  /** How far Sluice's clock is ahead. */
  volatile Duration ahead = Duration.ZERO;

  final Shell shell;
  final Project project;
  final WebServer server;
  private final EmbeddedEngine engine;
  private final Camunda camunda;
  private final Sluice sluice;

  Shop(Path folder) throws IOException {
    this(folder, "console: {users: {steward: oolong}}");
  }

  Shop(Path folder, String console) throws IOException {
    int port = URI.create(database.url().substring("jdbc:".length())).getPort();
    line = Intermediary.plain(port);
    shell =
        new Shell(folder)
            .write(
                "sluice.yaml",
                "connections: {dw: %s}\n%s"
                    .formatted(
                        database.connectionYaml().replace(":" + port, ":" + line.port()), console));
    MAPPINGS.forEach((name, text) -> shell.write("mappings/" + name + ".yaml", text));
    database.execute(TABLES);
    project =
        Project.open(
            folder, ((InstantSource) () -> Instant.now().plus(ahead)).withZone(ZoneOffset.UTC));
    engine = EmbeddedEngine.start(folder.resolve(".sluice"));
    camunda = Camunda.embedded(engine.address(), engine.restAddress(), engine.token());
    sluice =
        Sluice.builder(project, camunda.client())
            .embedded(folder.resolve(".sluice"), engine::incidentsWithin)
            .serving()
            .build();
    server = WebServer.start("127.0.0.1", 0, List.of(project, sluice));
  }

  RunResult run(String mapping) throws InterruptedException {
    return sluice.await(sluice.start(mapping, RunOptions.DEFAULT));
  }

  @Override
  public void close() throws IOException {
    try (database;
        line;
        project;
        engine;
        camunda;
        sluice) {
      server.close();
    }
  }
}
