package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.run.AuditTrail;
import io.sluice.core.run.RunResult;
import io.sluice.engine.EmbeddedEngine;
import io.sluice.workers.runtime.Sluice;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.util.FileSystemUtils;

class OrdersApplicationTest {
  @Test
  @Timeout(120)
  void loadsTheOrders(@TempDir Path folder) throws IOException {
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
      AuditTrail audit = application.getBean(Sluice.class).audit();

      RunResult result = audit.result(audit.runs("orders", 0, 1).get(0));

      assertThat(result.step("orders").counts().byLabel())
          .containsAllEntriesOf(Map.of("read", 4L, "inserted", 2L, "filtered", 1L, "rejected", 1L));
    }
  }
}
