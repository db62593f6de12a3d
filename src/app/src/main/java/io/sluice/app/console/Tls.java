package io.sluice.app.console;

import com.google.common.base.Throwables;
import io.sluice.core.SluiceException;
import io.sluice.core.project.Project;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.boot.web.server.ConfigurableWebServerFactory;
import org.springframework.boot.web.server.Ssl;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.boot.web.server.WebServerSslBundle;
import org.springframework.stereotype.Component;

/** Hands {@code console.ssl} to the server as Spring Boot's {@code server.ssl}. */
@Component
class Tls implements WebServerFactoryCustomizer<ConfigurableWebServerFactory> {
  private static final String PREFIX = "server.ssl";
  private static final Pattern NAMES_FILE =
      Pattern.compile("(?i)(trust[-_]?)?certificate([-_]?private[-_]?key)?|(key|trust)[-_]?store");

  private final Map<String, String> settings;
  private final Path folder;

  Tls(Project project) {
    this.settings = project.folder().settings().console().ssl();
    this.folder = project.folder().path();
  }

  @Override
  public void customize(ConfigurableWebServerFactory server) {
    if (settings.isEmpty()) {
      return;
    }
    MapConfigurationPropertySource properties = new MapConfigurationPropertySource();
    settings.forEach(
        (key, value) ->
            properties.put(
                PREFIX + "." + key,
                NAMES_FILE.matcher(key).matches() && !value.contains("-----BEGIN")
                    ? folder.resolve(value).toString()
                    : value));
    try {
      Ssl ssl =
          new Binder(properties)
              .bind(
                  PREFIX,
                  Bindable.of(Ssl.class),
                  new NoUnboundElementsBindHandler(BindHandler.DEFAULT))
              .get();
      if (ssl.isEnabled()) {
        if (ssl.getKeyStore() == null
            && (ssl.getCertificate() == null || ssl.getCertificatePrivateKey() == null)) {
          throw new IllegalArgumentException(
              "give 'key-store', or 'certificate' and 'certificate-private-key'");
        }
        // Here a failure can still be told from a port that is taken.
        WebServerSslBundle.get(ssl).createSslContext();
      }
      server.setSsl(ssl);
    } catch (RuntimeException e) {
      Throwable cause = Throwables.getRootCause(e);
      throw SluiceException.invalid(
          "sluice.yaml: console.ssl cannot be used: "
              + (cause instanceof UnboundConfigurationPropertiesException unknown
                  ? "Spring Boot has no "
                      + unknown.getUnboundProperties().iterator().next().getName()
                  : cause.getMessage()));
    }
  }
}
