package io.sluice.app.console;

import com.fasterxml.jackson.core.StreamReadConstraints;
import io.sluice.core.Digests;
import io.sluice.core.errorstack.edits.ErrorReader;
import io.sluice.core.project.Project;
import org.springframework.boot.autoconfigure.jackson.Jackson2ObjectMapperBuilderCustomizer;
import org.springframework.boot.web.servlet.ServletContextInitializer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The parts that the console's controllers share. */
@Configuration(proxyBeanMethods = false)
class ConsoleConfiguration {
  private static final int LONGEST_REQUEST = 16 * 1024 * 1024;

  /** One for all requests, because it remembers how each stack's rows are grouped. */
  @Bean
  ErrorReader consoleErrorReader(Project project) {
    return new ErrorReader(project);
  }

  /** A cookie belongs to a host, whatever the port, so each project's console names its own. */
  @Bean
  ServletContextInitializer sessionCookie(Project project) {
    String name = "sluice-session-" + Digests.shortHash(project.folder().path().toString(), 8);
    return context -> context.getSessionCookieConfig().setName(name);
  }

  @Bean
  Jackson2ObjectMapperBuilderCustomizer boundedRequests() {
    StreamReadConstraints limits =
        StreamReadConstraints.builder().maxDocumentLength(LONGEST_REQUEST).build();
    return builder ->
        builder.postConfigurer(mapper -> mapper.getFactory().setStreamReadConstraints(limits));
  }
}
