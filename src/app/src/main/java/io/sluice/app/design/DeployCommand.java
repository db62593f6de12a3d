package io.sluice.app.design;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.SluiceCommand;
import io.sluice.app.command.Table;
import io.sluice.workers.runtime.Deployed;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code sluice deploy}. */
@Command(
    name = "deploy",
    description = {
      "Send the project's models to the engine.",
      "These are Sluice's own, each mapping's, and the project's bpmn/*.bpmn."
    })
public final class DeployCommand implements SluiceCommand {
  @Option(
      names = "--take-over",
      description = "Take the cluster from the project that has used it under this one's name.")
  boolean takeOver;

  /** The key is text, because JavaScript would round it. */
  record Entry(String process, int version, String key, String resource) {}

  @Override
  public ExitStatus run(Context context) {
    if (takeOver) {
      context.host().runtime().takeOver();
    }
    List<Entry> entries = new ArrayList<>();
    Table table = new Table("process", "version", "resource");
    for (Deployed model : context.host().runtime().deploy()) {
      entries.add(
          new Entry(
              model.processId(), model.version(), String.valueOf(model.key()), model.resource()));
      table.row(model.processId(), model.version(), model.resource());
    }
    context.output().document(Map.of("deployed", entries));
    context.output().table(table);
    return ExitStatus.OK;
  }

  @Override
  public Needs needs() {
    return Needs.ENGINE;
  }
}
