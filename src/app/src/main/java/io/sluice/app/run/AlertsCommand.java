package io.sluice.app.run;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.SluiceCommand;
import io.sluice.app.command.Table;
import io.sluice.core.SluiceException;
import io.sluice.core.run.AuditTrail;
import io.sluice.workers.alerts.Dispatcher;
import io.sluice.workers.alerts.Dispatcher.Standing;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "alerts", description = "Look for what is overdue, and send the alerts that wait.")
public final class AlertsCommand implements SluiceCommand {
  @Option(names = "--test", description = "Only send each destination a test message.")
  boolean test;

  record Report(List<Standing> destinations) {}

  @Override
  public ExitStatus run(Context context) {
    Dispatcher dispatcher = new Dispatcher(context.project());
    if (dispatcher.isIdle()) {
      throw SluiceException.invalid(
          "sluice.yaml has no 'alerts'. Add one, as in alerts: {team: {webhook: \"${WEBHOOK_URL}\"}}");
    }
    List<Standing> standings = new ArrayList<>(test ? dispatcher.test() : List.of());
    if (!test) {
      for (String connection : new AuditTrail(context.project()).connections(null)) {
        dispatcher.watch(connection);
        standings.addAll(dispatcher.deliver(connection, true));
      }
    }
    Table table = new Table("DESTINATION", "SENT", "WAITING", "FAILURE");
    standings.forEach(
        standing ->
            table.row(
                standing.destination(), standing.sent(), standing.waiting(), standing.failure()));
    context.output().document(new Report(standings));
    context.output().table(table);
    return standings.stream().allMatch(standing -> standing.failure() == null)
        ? ExitStatus.OK
        : ExitStatus.ERROR;
  }
}
