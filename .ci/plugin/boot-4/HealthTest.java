package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.EmbeddedEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.health.registry.HealthContributorRegistry;
import org.springframework.util.FileSystemUtils;

class HealthTest {
  @Test
  @Timeout(120)
  void actuatorKnowsOfSluice(@TempDir Path folder) throws IOException {
    for (String part : List.of("sluice.yaml", "mappings", "data")) {
      FileSystemUtils.copyRecursively(Path.of("project", part), folder.resolve(part));
    }
    try (EmbeddedEngine engine = EmbeddedEngine.start(folder.resolve("engine"));
        var application =
            SpringApplication.run(
                OrdersApplication.class,
                "--sluice.project=" + folder,
                "--camunda.client.grpc-address=" + engine.address(),
                "--camunda.client.rest-address=" + engine.restAddress(),
                "--camunda.client.auth.username=sluice",
                "--camunda.client.auth.password=" + engine.token(),
                "--logging.level.root=warn")) {
      var contributor =
          application.getBean(HealthContributorRegistry.class).getContributor("sluice");

      Health health = ((HealthIndicator) contributor).health(true);

      assertThat(health.getStatus()).isEqualTo(Status.UP);
      assertThat(health.getDetails()).containsKeys("activeJobs", "problems");
    }
  }
}
