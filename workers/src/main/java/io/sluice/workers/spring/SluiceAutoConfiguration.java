package io.sluice.workers.spring;

import io.camunda.client.CamundaClient;
import io.camunda.client.spring.configuration.CamundaAutoConfiguration;
import io.micrometer.core.instrument.MeterRegistry;
import io.sluice.core.mapping.ProjectFolder;
import io.sluice.core.project.Project;
import io.sluice.core.run.RunResult;
import io.sluice.workers.RunListener;
import io.sluice.workers.runtime.Sluice;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Serves a project on the application's own Camunda client, as {@code sluice serve} would. */
@AutoConfiguration(after = CamundaAutoConfiguration.class)
@ConditionalOnBooleanProperty(
    name = {"sluice.enabled", "camunda.client.enabled"},
    matchIfMissing = true)
@EnableConfigurationProperties(SluiceProperties.class)
@Import(SluiceHealth.class)
public class SluiceAutoConfiguration {

  @Bean
  @ConditionalOnMissingBean
  Project sluiceProject(SluiceProperties properties, ListableBeanFactory beans) {
    // MariaDB's driver logs every refusal as a warning, with the values of its row.
    LoggingSystem.get(getClass().getClassLoader())
        .setLogLevel("org.mariadb.jdbc.message.server.ErrorPacket", LogLevel.OFF);
    return new Project(
        ProjectFolder.open(Path.of(properties.project())), name -> bean(beans, name));
  }

  @Bean
  @ConditionalOnMissingBean
  Sluice sluice(
      Project project,
      CamundaClient client,
      SluiceProperties properties,
      ObjectProvider<RunListener> listeners) {
    return Sluice.builder(project, client)
        .serving()
        .workers(properties.workers())
        .listener(new Listeners(listeners))
        .buildIdle();
  }

  @Bean
  SmartLifecycle sluiceLifecycle(Sluice sluice) {
    return new SluiceLifecycle(sluice);
  }

  /** A {@code java} node names a bean, or a bean's class. */
  private static Optional<Object> bean(ListableBeanFactory beans, String name) {
    if (beans.containsBean(name)) {
      return Optional.of(beans.getBean(name));
    }
    try {
      return Optional.ofNullable(
          beans
              .getBeanProvider(
                  Class.forName(name, false, SluiceAutoConfiguration.class.getClassLoader()))
              .getIfUnique());
    } catch (ClassNotFoundException inAPluginOrMistyped) {
      return Optional.empty();
    }
  }

  /** Looks the listeners up when it needs them, so that they may use Sluice themselves. */
  private record Listeners(ObjectProvider<RunListener> all) implements RunListener {
    @Override
    public void jobAnswered(String jobType, String answer, Duration took) {
      all.orderedStream().forEach(listener -> listener.jobAnswered(jobType, answer, took));
    }

    @Override
    public void runEnded(RunResult result) {
      all.orderedStream().forEach(listener -> listener.runEnded(result));
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(MeterRegistry.class)
  static class Metrics {
    @Bean
    RunListener sluiceMetrics(ObjectProvider<MeterRegistry> registries, Sluice sluice) {
      MeterRegistry registry = registries.getIfUnique();
      return registry == null ? RunListener.NONE : new SluiceMetrics(registry, sluice);
    }
  }
}
