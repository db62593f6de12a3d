package io.sluice.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * npm's oidc-provider, as {@code provider/provider.js} sets it up. It is down until it is opened.
 */
final class OpenIdProvider implements AutoCloseable {
  private static final Path FOLDER = Path.of("provider");

  final String issuer;
  private final Process process;
  private final BufferedReader output;

  OpenIdProvider() throws IOException, InterruptedException {
    if (!Files.exists(FOLDER.resolve("node_modules/.package-lock.json"))) {
      assertThat(start("npm", "ci", "--ignore-scripts", "--loglevel=error").waitFor())
          .as("npm ci")
          .isZero();
    }
    process = start("node", "provider.js");
    output = process.inputReader(StandardCharsets.UTF_8);
    issuer = output.readLine();
  }

  void openFor(String callback) throws IOException {
    Writer input = process.outputWriter(StandardCharsets.UTF_8);
    input.write(callback + "\n");
    input.flush();
    assertThat(output.lines().anyMatch("ready"::equals)).as("the provider is ready").isTrue();
  }

  @Override
  public void close() {
    process.destroy();
  }

  private static Process start(String... command) throws IOException {
    return new ProcessBuilder(command)
        .directory(FOLDER.toFile())
        .redirectError(Redirect.INHERIT)
        .start();
  }
}
