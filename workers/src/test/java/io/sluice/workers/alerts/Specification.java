package io.sluice.workers.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaValidatorsConfig;
import com.networknt.schema.SpecVersion;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * OpenLineage's JSON schemas, which no library ships. The system property {@code
 * sluice.test.openlineage} names the folder {@code spec} of its repository.
 */
final class Specification {
  private Specification() {}

  /** Holds the event, and each of its facets, to the schema that it names. */
  static void check(JsonNode event) {
    String folder = System.getProperty("sluice.test.openlineage");
    if (folder == null) {
      return;
    }
    JsonSchemaFactory schemas =
        JsonSchemaFactory.getInstance(
            SpecVersion.VersionFlag.V202012,
            builder ->
                builder.schemaMappers(
                    mappers ->
                        mappers.mappings(
                            address -> address.startsWith("https://openlineage.io/spec/"),
                            address ->
                                Path.of(
                                        folder,
                                        address
                                            .replaceFirst(".*/spec/", "")
                                            .replaceFirst("[0-9-]+/", ""))
                                    .toUri()
                                    .toString())));
    SchemaValidatorsConfig strict =
        SchemaValidatorsConfig.builder().formatAssertionsEnabled(true).build();
    Stream.concat(Stream.of(event), event.findParents("_schemaURL").stream())
        .forEach(
            part -> {
              String named =
                  (part.has("schemaURL") ? part.get("schemaURL") : part.get("_schemaURL")).asText();
              assertThat(schemas.getSchema(SchemaLocation.of(named), strict).validate(part))
                  .as(named)
                  .isEmpty();
            });
  }
}
