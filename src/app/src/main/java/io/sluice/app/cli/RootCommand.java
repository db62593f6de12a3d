package io.sluice.app.cli;

import io.sluice.app.design.BpmnCommand;
import io.sluice.app.design.DeployCommand;
import io.sluice.app.design.PlanCommand;
import io.sluice.app.design.SchemaCommand;
import io.sluice.app.design.ValidateCommand;
import io.sluice.app.run.AbortCommand;
import io.sluice.app.run.AlertsCommand;
import io.sluice.app.run.ReplayCommand;
import io.sluice.app.run.ResumeCommand;
import io.sluice.app.run.ReviewsCommand;
import io.sluice.app.run.RunCommand;
import io.sluice.app.run.RunsCommand;
import io.sluice.app.run.StopCommand;
import io.sluice.app.run.UndoCommand;
import io.sluice.app.starter.DemoCommand;
import io.sluice.app.starter.InferCommand;
import io.sluice.app.starter.InitCommand;
import io.sluice.app.starter.LoadCommand;
import io.sluice.app.steward.CheckCommand;
import io.sluice.app.steward.ErrorsCommand;
import io.sluice.app.steward.PurgeCommand;
import io.sluice.app.steward.TraceCommand;
import io.sluice.app.web.ServeCommand;
import picocli.CommandLine.Command;

/** The list of commands. */
@Command(
    subcommands = {
      LoadCommand.class,
      InferCommand.class,
      DemoCommand.class,
      InitCommand.class,
      ValidateCommand.class,
      PlanCommand.class,
      CheckCommand.class,
      RunCommand.class,
      ReplayCommand.class,
      ResumeCommand.class,
      StopCommand.class,
      AbortCommand.class,
      UndoCommand.class,
      AlertsCommand.class,
      RunsCommand.class,
      ErrorsCommand.class,
      ReviewsCommand.class,
      TraceCommand.class,
      PurgeCommand.class,
      BpmnCommand.class,
      DeployCommand.class,
      SchemaCommand.class,
      ServeCommand.class,
      CompletionCommand.class,
    })
final class RootCommand extends RootOptions {}
