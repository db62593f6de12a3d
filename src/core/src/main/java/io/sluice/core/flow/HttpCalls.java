package io.sluice.core.flow;

import io.sluice.core.SluiceException;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.flow.StreamingNode.Results;
import io.sluice.core.flow.StreamingNode.Row;
import io.sluice.core.input.file.DocumentCopies;
import io.sluice.core.input.file.FileFormats;
import io.sluice.core.mapping.ProjectFolder;
import io.sluice.core.web.Address;
import io.sluice.core.web.Answer;
import io.sluice.core.web.WebClient;
import io.sluice.core.web.WebConnection;
import io.sluice.spi.source.FileFormat;
import io.sluice.spi.source.FileOptions;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends an {@link HttpNode}'s requests, a few at a time, and takes their answers in order. */
final class HttpCalls implements StreamingNode.Mapper {
  private static final int MEGABYTES_AN_ANSWER = 10;

  /** So many rows in a row cannot all be to blame for a service's own errors. */
  private static final int MOST_SERVER_ERRORS = 10;

  private final HttpNode node;
  private final NodeScope scope;
  private final WebConnection connection;
  private final HttpRequests requests;
  private final FileFormat reader;
  private final Fault fault;
  private final List<String> fields;
  private final Set<String> neverFilled;
  private final Deque<Call> calls = new ArrayDeque<>();
  private volatile boolean isOver;
  private boolean anyRead;
  private int serverErrors;

  private record Call(Row row, CompletableFuture<Answer> answer) {}

  /** Refuses a wrong connection, column, parameter or path. It connects to nothing. */
  HttpCalls(HttpNode node, NodeScope scope) {
    this.node = node;
    this.scope = scope;
    this.connection =
        new WebConnection(
            folder()
                .settings()
                .service(
                    node.connection(),
                    scope.node().origin().at("http", "connection"),
                    WebConnection.KIND));
    this.requests = new HttpRequests(node, scope, connection);
    this.reader = ParseNode.reader(scope, "fields", node.paths());
    this.fault = node.faults(scope.node().name()).get(0);
    this.fields = node.fields();
    this.neverFilled = new LinkedHashSet<>(fields);
    reader.check(node.paths());
  }

  @Override
  public void map(Stream<Row> rows, Results results) {
    WebClient client = new WebClient(connection, MEGABYTES_AN_ANSWER, this::throwIfUnwanted);
    FileOptions options = FileFormats.ofValues(folder(), node.paths());
    ExecutorService senders = Executors.newFixedThreadPool(node.concurrency());
    try {
      rows.forEachOrdered(
          row -> {
            begin(row, results, client, senders);
            if (calls.size() == 2 * node.concurrency()) {
              end(calls.remove(), results, client, options);
            }
          });
      while (!calls.isEmpty()) {
        end(calls.remove(), results, client, options);
      }
    } finally {
      isOver = true;
      senders.shutdown();
      for (Call call : calls) {
        var unused = call.answer().thenAccept(Answer::close);
      }
    }
    if (anyRead && !neverFilled.isEmpty()) {
      scope.count(
          "No answer to the node %s had a value for %s."
              .formatted(scope.node().name(), String.join(", ", neverFilled)));
    }
  }

  private void begin(Row row, Results results, WebClient client, ExecutorService senders) {
    try {
      Optional<WebClient.Request> request = requests.of(row);
      if (request.isEmpty()) {
        results.add(row, nulls());
      } else {
        calls.add(
            new Call(
                row, CompletableFuture.supplyAsync(() -> client.send(request.get()), senders)));
      }
    } catch (Address.UnfitValueException e) {
      results.reject(row, fault, String.valueOf(e.getMessage()));
    }
  }

  private void end(Call call, Results results, WebClient client, FileOptions options) {
    String shown = node.address().shown();
    try (Answer answer = call.answer().join()) {
      int status = answer.status();
      serverErrors = status == 500 ? serverErrors + 1 : 0;
      boolean blamesRow = status != 401 && status != 407 && (status == 500 || !answer.isPassing());
      if (answer.isSuccess()) {
        read(call.row(), answer, results, options);
      } else if (blamesRow && serverErrors < MOST_SERVER_ERRORS) {
        results.reject(call.row(), fault, shown + " " + client.describe(answer));
      } else {
        throw client.refusal(shown, answer);
      }
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } catch (IOException e) {
      throw DocumentCopies.unwritable(e);
    }
  }

  private void read(Row row, Answer answer, Results results, FileOptions options)
      throws IOException {
    if (fields.isEmpty() || answer.isEmpty()) {
      results.add(row, nulls());
      return;
    }
    try {
      SourceFile file = answer.file("answer");
      boolean hasRows =
          ParseNode.parse(
              file,
              reader.describe(file, options, Set.of()),
              fields,
              values -> {
                anyRead = true;
                IntStream.range(0, fields.size())
                    .filter(field -> values.get(field) != null)
                    .forEach(field -> neverFilled.remove(fields.get(field)));
                results.add(row, values);
              });
      if (!hasRows) {
        results.add(row, nulls());
      }
    } catch (SluiceException e) {
      if (e.kind() != SluiceException.Kind.FAILED || e instanceof DatabaseException) {
        throw e;
      }
      results.reject(row, fault, e.getMessage());
    }
  }

  private void throwIfUnwanted() {
    scope.session().throwIfCancelled();
    if (isOver) {
      throw new CancellationException();
    }
  }

  private List<@Nullable String> nulls() {
    return Collections.nCopies(fields.size(), null);
  }

  private ProjectFolder folder() {
    return scope.flow().project().folder();
  }
}
