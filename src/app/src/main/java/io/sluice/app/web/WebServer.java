package io.sluice.app.web;

import io.sluice.core.SluiceException;
import java.io.IOException;
import java.util.List;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.boot.web.context.WebServerApplicationContext;
import org.springframework.boot.web.server.AbstractConfigurableWebServerFactory;
import org.springframework.boot.web.server.Ssl;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;

/** The Spring Boot application that serves the components of {@code io.sluice.app.console}. */
public final class WebServer implements AutoCloseable {
  private final ConfigurableApplicationContext application;
  private final String address;

  private WebServer(ConfigurableApplicationContext application, String address) {
    this.application = application;
    this.address = address;
  }

  /**
   * Starts the server. Its components find the address in the property {@code server.address}, and
   * may refuse to start by throwing a {@link SluiceException}.
   *
   * @param port 0 for any free one
   * @param beans what the components may ask for by type; the caller closes them
   */
  public static WebServer start(String address, int port, List<Object> beans) {
    System.setProperty(LoggingSystem.SYSTEM_PROPERTY, LoggingSystem.NONE);
    SpringApplicationBuilder builder =
        new SpringApplicationBuilder(Components.class)
            .web(WebApplicationType.SERVLET)
            .bannerMode(Banner.Mode.OFF)
            .registerShutdownHook(false)
            .initializers(
                (ConfigurableApplicationContext context) ->
                    beans.forEach(
                        bean ->
                            context
                                .getBeanFactory()
                                .registerSingleton(bean.getClass().getName(), bean)));
    try {
      return new WebServer(
          builder.run(
              "--server.address=" + address,
              "--server.port=" + port,
              "--camunda.client.enabled=false",
              // Never an application.properties that happens to lie in the user's folder.
              "--spring.config.location=optional:classpath:/io/sluice/app/console/console.properties"),
          address);
    } catch (RuntimeException e) {
      Throwable cause = e;
      while (!(cause instanceof SluiceException) && cause.getCause() != null) {
        cause = cause.getCause();
      }
      if (cause instanceof IOException) {
        throw SluiceException.invalid(
            "The console cannot listen on %s, port %d: %s. Choose another --port or --address."
                .formatted(address, port, cause.getMessage()));
      }
      throw cause instanceof SluiceException refusal ? refusal : e;
    }
  }

  public int port() {
    return ((WebServerApplicationContext) application).getWebServer().getPort();
  }

  public String url() {
    boolean secure =
        Ssl.isEnabled(application.getBean(AbstractConfigurableWebServerFactory.class).getSsl());
    return "%s://%s:%d/"
        .formatted(
            secure ? "https" : "http",
            address.contains(":") ? "[" + address + "]" : address,
            port());
  }

  @Override
  public void close() {
    application.close();
  }

  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  @ComponentScan("io.sluice.app.console")
  static class Components {}
}
