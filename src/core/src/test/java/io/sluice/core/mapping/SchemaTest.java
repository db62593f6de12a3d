package io.sluice.core.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import io.sluice.core.SluiceException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Holds the JSON Schemas to the readers: both know the same keys and the same keywords. */
class SchemaTest {
  private static final YAMLMapper YAML = new YAMLMapper();

  @Test
  void mappingSchemaMatchesTheReader() throws IOException {
    new Comparison(
            resource("mapping.schema.json"),
            resource("every-key.yaml"),
            text -> MappingReader.read("m", text))
        .run();
  }

  @Test
  void projectSchemaMatchesTheReader() throws IOException {
    JsonNode example =
        YAML.readTree(
            """
        connections: {dw: {url: "jdbc:duckdb:", user: etl, password: x}}
        project: dev
        work_schema: work
        console:
          users: {steward: secret, ann: {password: secret, role: viewer}}
          oidc: {issuer: "https://login.example.com", client_id: sluice, groups: {staff: viewer}}
          hidden: {payroll: {viewer: [salary]}}
          hosts: [sluice.example.com]
        camunda: {client: {mode: self-managed}}
        alerts: {team: {webhook: "https://chat.example.com/a", on: [failed]}}
        lineage: {url: "http://marquez.example.com/api/v1/lineage"}
        """);
    new Comparison(
            resource("project.schema.json"),
            example,
            new SettingsReader(Map.of(), Plugins.builtIn())::read)
        .run();
  }

  @Test
  void projectSchemaHasTheKeysOfEveryService() throws IOException {
    assertThat(
            resource("project.schema.json")
                .at("/properties/connections/additionalProperties/properties")
                .fieldNames())
        .toIterable()
        .containsAll(Plugins.OWN_SERVICES.stream().flatMap(kind -> kind.keys().stream()).toList());
  }

  private static JsonNode resource(String name) throws IOException {
    return YAML.readTree(SchemaTest.class.getResource(name));
  }

  /** Plants a wrong key or keyword all over an example, and sees what the reader calls valid. */
  private record Comparison(JsonNode schema, JsonNode example, Consumer<String> reader) {
    void run() {
      reader.accept(example.toString());
      assertThat(
              JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012)
                  .getSchema(schema)
                  .validate(example))
          .isEmpty();
      Set<JsonNode> compared = new HashSet<>();
      walk(schema, JsonPointer.empty(), compared);
      List<JsonNode> closed = new ArrayList<>();
      collectClosed(schema, closed);
      assertThat(compared).as("parts of the schema that the example reaches").containsAll(closed);
    }

    /** The connectors bring these keys, and their own test holds the schema to them. */
    private static boolean isOfConnectors(JsonNode part) {
      return part.path("$comment").asText().equals("connectors");
    }

    private void collectClosed(JsonNode part, List<JsonNode> closed) {
      if (isOfConnectors(part)) {
        return;
      }
      if ((part.has("properties") && !isOfConnectors(part.get("properties"))) || part.has("enum")) {
        closed.add(part);
      }
      part.forEach(child -> collectClosed(child, closed));
    }

    private void walk(JsonNode part, JsonPointer at, Set<JsonNode> compared) {
      JsonNode value = example.at(at);
      if (part.has("$ref")) {
        walk(schema.at(part.get("$ref").asText().substring(1)), at, compared);
      } else if (part.has("anyOf")) {
        walk(part.get("anyOf").get(value.isArray() ? 1 : 0), at, compared);
      } else if (part.has("items")) {
        IntStream.range(0, value.size())
            .forEach(index -> walk(part.get("items"), at.appendIndex(index), compared));
      } else if (part.has("enum")) {
        compared.add(part);
        List<String> keywords = new ArrayList<>();
        part.get("enum").forEach(keyword -> keywords.add(keyword.asText()));
        assertThat(validInsteadOf(at)).as("%s", at).containsExactlyInAnyOrderElementsOf(keywords);
      } else if (part.has("properties") && !value.isTextual()) {
        compared.add(part);
        JsonNode properties = part.get("properties");
        assertThat(validInsteadOf(at.appendProperty("zzz")))
            .as("%s", at)
            .containsExactlyInAnyOrderElementsOf(
                properties.properties().stream()
                    .filter(key -> !isOfConnectors(key.getValue()))
                    .map(Map.Entry::getKey)
                    .toList());
        assertThat(properties).allMatch(property -> property.hasNonNull("description"));
        value
            .fieldNames()
            .forEachRemaining(key -> walk(properties.get(key), at.appendProperty(key), compared));
      } else if (part.has("additionalProperties")) {
        value
            .fieldNames()
            .forEachRemaining(
                key -> walk(part.get("additionalProperties"), at.appendProperty(key), compared));
      }
    }

    private List<String> validInsteadOf(JsonPointer at) {
      JsonNode wrong = example.deepCopy();
      if (wrong.at(at.head()) instanceof ArrayNode list) {
        list.set(at.last().getMatchingIndex(), "zzz");
      } else {
        ((ObjectNode) wrong.at(at.head())).put(at.last().getMatchingProperty(), "zzz");
      }
      String message =
          catchThrowableOfType(SluiceException.class, () -> reader.accept(wrong.toString()))
              .getMessage();
      return List.of(
          message.replaceAll(".*(?:Valid: (.*)\\.|Did you mean '(\\w+)'\\?)$", "$1$2").split(", "));
    }
  }
}
