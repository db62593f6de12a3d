package io.sluice.app.run;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.SluiceCommand;
import io.sluice.app.command.Table;
import io.sluice.core.ledger.Count;
import io.sluice.core.review.Decision;
import io.sluice.core.review.OpenReview;
import io.sluice.core.review.Reviews;
import io.sluice.core.run.ReasonCount;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Groups the commands for the stewards' tasks that runs wait for. */
@Command(
    name = "reviews",
    description = "List and complete the reviews that runs wait for.",
    subcommands = {
      ReviewsCommand.ListThem.class,
      ReviewsCommand.Replay.class,
      ReviewsCommand.Discard.class
    })
public final class ReviewsCommand {

  /** {@code sluice reviews list}. */
  @Command(name = "list", description = "List the open reviews, oldest first.")
  public static final class ListThem implements SluiceCommand {
    @Parameters(arity = "0..1", paramLabel = "MAPPING|RUN", description = "Only this one's.")
    @Nullable String name;

    @Override
    public ExitStatus run(Context context) {
      List<OpenReview> reviews = new Reviews(context.project()).list(name);
      context.output().document(reviews);
      if (reviews.isEmpty()) {
        context.output().line("No run waits for a review.");
        return ExitStatus.OK;
      }
      Table table = new Table("run", "mapping", "step", "rejected", "held", "checks");
      for (OpenReview review : reviews) {
        table.row(
            review.run().id(),
            review.run().mapping(),
            review.step(),
            review.counts().of(Count.REJECTED),
            review.counts().of(Count.HELD),
            review.reasons().stream()
                .map(ReasonCount::check)
                .distinct()
                .collect(Collectors.joining(", ")));
      }
      context.output().table(table);
      return ExitStatus.OK;
    }
  }

  abstract static class Complete implements SluiceCommand {
    @Parameters(paramLabel = "MAPPING|RUN", description = "The run that waits, or its mapping.")
    String name;

    @Option(names = "--step", paramLabel = "STEP", description = "Where several steps wait.")
    @Nullable String step;

    abstract Decision decision();

    @Override
    public final ExitStatus run(Context context) {
      return WaitingCommand.report(context, runner -> runner.complete(name, step, decision()));
    }

    @Override
    public final Needs needs() {
      return Needs.ENGINE;
    }
  }

  /** {@code sluice reviews replay}. */
  @Command(name = "replay", description = "Replay the review's open rows, and let its run go on.")
  public static final class Replay extends Complete {
    @Override
    Decision decision() {
      return Decision.REPLAY;
    }
  }

  /** {@code sluice reviews discard}. */
  @Command(name = "discard", description = "Discard the review's open rows, and let its run go on.")
  public static final class Discard extends Complete {
    @Override
    Decision decision() {
      return Decision.DISCARD;
    }
  }
}
