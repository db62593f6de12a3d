package io.sluice.core.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProjectFolderTest {
  private static final String TWO = "connections: {dw: {url: 'jdbc:a'}, other: {url: 'jdbc:b'}}";

  @TempDir Path folder;

  private ProjectFolder open(String settings) throws IOException {
    Files.writeString(folder.resolve("sluice.yaml"), settings);
    return ProjectFolder.open(folder, Map.of("SECRET", "hunter2$1${X}"));
  }

  private void write(String file, String text) throws IOException {
    Files.writeString(Files.createDirectories(folder.resolve("mappings")).resolve(file), text);
  }

  @Test
  void fillsInVariablesAndFlattensClientProperties() throws IOException {
    ProjectSettings settings =
        open("""
        connections: {dw: {url: "jdbc:x?p=${SECRET}", user: 007, password: "$${a}${SECRET}"}}
        camunda: {client: {mode: saas, auth: {client-secret: "${SECRET}"}, tenants: [a]}}
        """)
            .settings();
    assertThat(settings.connections().get("dw"))
        .isEqualTo(
            new ConnectionSettings(
                "dw", "jdbc:x?p=hunter2$1${X}", "007", "${a}hunter2$1${X}", null));
    assertThat(settings.camundaClient())
        .containsExactly(
            entry("camunda.client.mode", "saas"),
            entry("camunda.client.auth.client-secret", "hunter2$1${X}"),
            entry("camunda.client.tenants[0]", "a"));
    assertThat(settings + " " + settings.connections()).doesNotContain("hunter2");
  }

  @Test
  void namesAMissingVariable() {
    assertThatThrownBy(
            () -> open("connections:\n  dw:\n    url: jdbc:x\n    password: ${DW_PASSWORD}"))
        .hasMessageContainingAll("sluice.yaml:4:", "DW_PASSWORD");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "password: *hunter2",
        "password: !hunter2 x",
        "password: a,hunter2",
        "password:hunter2",
        "password: \"hunter2",
        "password: [hunter2]",
        "password: '${hunter2'"
      })
  void neverQuotesASecret(String password) {
    assertThatThrownBy(() -> open("connections: {dw: {url: 'jdbc:x', " + password + "}}"))
        .hasMessageStartingWith("sluice.yaml:1:")
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  @Test
  void readsMappingsAfresh() throws IOException {
    ProjectFolder project = open("connections: {dw: {url: 'jdbc:a'}}");
    write("m.yaml", "steps: [{name: a, sql: \"select '${SECRET}'\"}]");
    assertThat(((SqlStep) project.mapping("m").step("a")).sql()).isEqualTo("select '${SECRET}'");
    write("m.yaml", "steps: [{name: b, sql: x}]");
    assertThat(project.mapping("m").steps()).extracting(Step::name).containsExactly("b");
  }

  @Test
  void explainsAMappingThatIsNotThere() throws IOException {
    ProjectFolder project = open(TWO);
    write("sales.yaml", "");
    write("old.yml", "");
    write(".#sales.yaml", "");
    assertThat(project.mappingNames()).containsExactly("old", "sales");
    assertThatThrownBy(() -> project.mapping("sale")).hasMessageContaining("Did you mean 'sales'");
    assertThatThrownBy(() -> project.mapping("old"))
        .hasMessageContaining("Rename mappings/old.yml");
    assertThatThrownBy(() -> project.mapping("../sluice"))
        .hasMessageContaining("cannot name a mapping");
  }

  @Test
  void checksConnections() throws IOException {
    ProjectFolder project = open(TWO);
    write("m.yaml", "steps: [{name: a, sql: x}]");
    assertThatThrownBy(() -> project.mapping("m"))
        .hasMessageContainingAll("'connection'", "dw, other");
    write(
        "m.yaml",
        "connection: dw\nsteps: [{name: a, target: t, source: {table: t, connection: othr}}]");
    assertThatThrownBy(() -> project.mapping("m"))
        .hasMessageContainingAll("m.yaml:2:", "Did you mean 'other'");
  }
}
