package io.sluice.connectors.load;

import io.sluice.spi.source.RowSink;
import io.sluice.spi.source.RowSource;
import io.sluice.spi.source.ServiceKind;
import io.sluice.spi.source.SourceFile;
import io.sluice.spi.source.SourceRequest;
import io.sluice.spi.yaml.Section;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A source as a plugin brings one: the lines of a growing file, as {@code key=value;key=value}. */
public final class JournalSource implements RowSource {
  private static final ServiceKind ARCHIVE =
      new ServiceKind("an archive", List.of("archive:"), List.of("token"), List.of("token"));

  @Override
  public String key() {
    return "journal";
  }

  @Override
  public Set<String> options() {
    return Set.of("shuffled");
  }

  @Override
  public List<ServiceKind> connections() {
    return List.of(ARCHIVE);
  }

  @Override
  public void check(Section options) {
    options.flag("shuffled");
  }

  @Override
  public boolean hasPosition(Section options) {
    return true;
  }

  @Override
  public boolean isRepeatable(Section options) {
    return !options.flag("shuffled");
  }

  @Override
  public Optional<String> read(SourceRequest request, RowSink rows) throws IOException {
    List<String> lines = Files.readAllLines(file(request, ""));
    for (int i = request.position().map(Integer::parseInt).orElse(0); i < lines.size(); i++) {
      String line = lines.get(i);
      rows.from("entry " + (i + 1));
      if (line.equals("down")) {
        throw new IOException("refused " + request.connection().orElseThrow().get("token"));
      } else if (line.startsWith("{")) {
        rows.addAll(SourceFile.of("page.jsonl", line.getBytes(StandardCharsets.UTF_8)));
      } else if (line.contains("=")) {
        Map<String, String> row = new LinkedHashMap<>();
        Arrays.stream(line.split(";", -1))
            .map(pair -> pair.split("=", -1))
            .forEach(pair -> row.put(pair[0], pair[1]));
        rows.add(row);
      } else {
        rows.malformed("no pairs: " + line);
      }
    }
    return Optional.of(Integer.toString(lines.size()));
  }

  @Override
  public void afterCommit(SourceRequest request) throws IOException {
    Files.writeString(file(request, ".read"), request.position().orElseThrow());
  }

  private static Path file(SourceRequest request, String ending) {
    return request.projectFolder().resolve(request.options().required("journal").text() + ending);
  }
}
