package io.sluice.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How {@code bin/sluice} starts Java, as told by a {@code java} that only notes its arguments. */
class LauncherScriptTest {
  private static final String NO_RECORDER = "-Djfr.unsupported.vm=true";

  @TempDir Path home;

  @BeforeEach
  void install() throws IOException {
    Files.createDirectories(home.resolve("lib"));
    Path programs = Files.createDirectories(home.resolve("bin"));
    Files.copy(Path.of("src/main/dist/bin/sluice"), programs.resolve("sluice"));
    Path java = Files.writeString(programs.resolve("java"), "#!/bin/sh\necho \"$@\" >>starts\n");
    Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  void theFirstCommandMakesTheClassCache() throws Exception {
    assertThat(starts("stop", Map.of())).anyMatch(start -> start.contains("-Xshare:dump"));
  }

  @Test
  void aCommandForTheProjectsHolderDoesNotWaitForTheClassCache() throws Exception {
    try (ServerSocketChannel holder = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      Path state = Files.createDirectory(home.resolve(".sluice"));
      holder.bind(UnixDomainSocketAddress.of(state.resolve("socket")));

      assertThat(starts("stop", Map.of())).singleElement().asString().endsWith(" stop");
    }
  }

  @Test
  void aRunLeavesTheFlightRecorderOff() throws Exception {
    assertThat(starts("run", Map.of())).last().asString().contains(NO_RECORDER);
  }

  @ParameterizedTest
  @ValueSource(strings = {"SLUICE_JAVA_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"})
  void aRecordingThatWasAskedForCanStart(String variable) throws Exception {
    assertThat(starts("run", Map.of(variable, "-XX:StartFlightRecording")))
        .last()
        .asString()
        .doesNotContain(NO_RECORDER);
  }

  private List<String> starts(String command, Map<String, String> variables) throws Exception {
    ProcessBuilder launcher =
        new ProcessBuilder("bash", home.resolve("bin/sluice").toString(), command)
            .directory(home.toFile());
    launcher.environment().keySet().retainAll(List.of("PATH"));
    launcher.environment().put("JAVA_HOME", home.toString());
    launcher.environment().putAll(variables);
    assertThat(launcher.start().waitFor()).isZero();
    return Files.readAllLines(home.resolve("starts"));
  }
}
