package io.sluice.workers.spring;

import static io.sluice.workers.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.camunda.client.spring.configuration.CamundaAutoConfiguration;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.ledger.Status;
import io.sluice.core.project.Project;
import io.sluice.core.run.RunOptions;
import io.sluice.workers.runtime.Sluice;
import io.sluice.workers.testing.TestProject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

@Timeout(90)
class SluiceAutoConfigurationTest {
  private final ApplicationContextRunner application =
      new ApplicationContextRunner()
          .withConfiguration(
              AutoConfigurations.of(CamundaAutoConfiguration.class, SluiceAutoConfiguration.class));

  @Test
  void servesTheProjectWithHealthAndMetrics() {
    try (TestProject project = new TestProject(TestDatabase.postgresql())) {
      project.database().execute("create table t (n int check (n < 3))");
      project.mapping(
          "m",
          "steps: [{name: s, source: {query: \"select generate_series(1, 3) as n\"}, target: t}]");
      application
          .withBean("meters", SimpleMeterRegistry.class)
          .withPropertyValues(
              "sluice.project=" + project.folder(),
              "camunda.client.grpc-address=" + project.engine().address(),
              "camunda.client.rest-address=" + project.engine().restAddress(),
              "camunda.client.auth.method=basic",
              "camunda.client.auth.username=sluice",
              "camunda.client.auth.password=" + project.engine().token())
          .run(
              context -> {
                Sluice sluice = context.getBean(Sluice.class);
                MeterRegistry meters = context.getBean(MeterRegistry.class);
                HealthIndicator health =
                    context.getBean("sluiceHealthIndicator", HealthIndicator.class);

                assertThat(sluice.await(sluice.start("m", RunOptions.DEFAULT)).status())
                    .isEqualTo(Status.WARNING);

                assertThat(
                        meters
                            .get("sluice.runs")
                            .tags("mapping", "m", "status", "warning")
                            .timer()
                            .count())
                    .isOne();
                assertThat(
                        meters
                            .get("sluice.rows")
                            .tags("step", "s", "count", "inserted")
                            .counter()
                            .count())
                    .isEqualTo(2);
                assertThat(
                        meters
                            .get("sluice.jobs")
                            .tags("type", "sluice:apply", "answer", "completed")
                            .timer()
                            .count())
                    .isOne();
                assertThat(meters.get("sluice.active.jobs").gauge().value()).isZero();
                assertThat(context.getBean(Project.class).bean("meters")).containsSame(meters);
                assertThat(context.getBean(Project.class).bean(SimpleMeterRegistry.class.getName()))
                    .containsSame(meters);
                assertThat(health.health().getStatus().getCode()).isEqualTo("UP");
                project.endProcess();
                eventually(
                    () -> assertThat(health.health().toString()).contains("DOWN", "unreachable"));
              });
    }
  }

  @Test
  void canBeSwitchedOff() {
    application
        .withPropertyValues("camunda.client.enabled=false")
        .run(context -> assertThat(context).doesNotHaveBean(Sluice.class));
    new ApplicationContextRunner()
        .withConfiguration(AutoConfigurations.of(SluiceAutoConfiguration.class))
        .withPropertyValues("sluice.enabled=false")
        .run(context -> assertThat(context).doesNotHaveBean(Sluice.class));
  }
}
