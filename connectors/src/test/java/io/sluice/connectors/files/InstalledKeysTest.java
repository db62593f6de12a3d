package io.sluice.connectors.files;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Plugins;
import io.sluice.spi.source.RowSource;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class InstalledKeysTest {
  @Test
  void theSchemaHasEveryKeyOfTheInstalledFormatsAndSources() throws IOException {
    Set<String> installed = new TreeSet<>();
    Plugins.builtIn().formats().forEach(format -> installed.addAll(format.options()));
    for (RowSource source : Plugins.builtIn().sources()) {
      installed.add(source.key());
      installed.addAll(source.options());
    }
    JsonNode schema = new ObjectMapper().readTree(Mapping.class.getResource("mapping.schema.json"));

    for (String source : List.of("/$defs/step/properties/source", "/$defs/node")) {
      JsonNode keys = schema.at(source + "/properties");
      assertThat(keys.fieldNames()).toIterable().containsAll(installed);
      assertThat(keys.properties())
          .filteredOn(key -> key.getValue().path("$comment").asText().equals("connectors"))
          .allSatisfy(key -> assertThat(installed).contains(key.getKey()));
    }
  }
}
