package io.sluice.core.mapping;

import io.sluice.spi.yaml.Origin;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a source's files arrive, and what becomes of them.
 *
 * @param connection null for the files of this machine
 * @param marker the ending of the file that says that its namesake is complete
 * @param archive the folder to which loaded files are moved, with a slash at its end
 */
public record FileDelivery(
    @Nullable String connection, @Nullable String marker, @Nullable String archive) {
  public static final FileDelivery LOCAL = new FileDelivery(null, null, null);

  static FileDelivery read(Section source, String path) {
    return new FileDelivery(
        source.optional("connection", Value::text),
        source.optional("marker", FileDelivery::marker),
        source.optional("archive", folder -> archive(folder, path)));
  }

  /** Where a file trigger looks: with the source that it overlaps, or else with the first. */
  public static FileDelivery watchedBy(Mapping mapping, String glob) {
    List<Source.File> files =
        Stream.concat(
                mapping.loadSteps().stream().map(LoadStep::source),
                mapping.flow().values().stream().flatMap(FlowGraph::sourceOf))
            .flatMap(
                source ->
                    source instanceof Source.File file && !file.isDocument()
                        ? Stream.of(file)
                        : Stream.empty())
            .toList();
    return files.stream()
        .filter(file -> OnceReader.overlap(glob, file.path()))
        .map(Source.File::delivery)
        .findFirst()
        .orElse(files.isEmpty() ? LOCAL : new FileDelivery(files.get(0).connection(), null, null));
  }

  /** Refuses an archive that would take files from under another reader. */
  static void check(List<LoadStep> steps, FlowGraph flow, StepOrder order) {
    Map<Origin, Source.File> ofNodes = new LinkedHashMap<>();
    flow.nodes()
        .forEach(
            node ->
                FlowGraph.sourceOf(node)
                    .flatMap(source -> source.text().stream())
                    .forEach(file -> ofNodes.put(node.origin(), file)));
    ofNodes.forEach(
        (origin, file) -> {
          if (file.delivery().archive() != null) {
            throw origin
                .at("archive")
                .invalid(
                    "'archive' is for a step's own source, not for a flow node. Remove it, and use 'once'.");
          }
        });
    for (LoadStep step : steps) {
      if (step.source() instanceof Source.File file && file.delivery().archive() != null) {
        Stream<Source.File> later =
            steps.stream()
                .filter(other -> !other.equals(step) && !order.precedes(other.name(), step.name()))
                .flatMap(
                    other ->
                        other.source() instanceof Source.Flow read
                            ? flow.upTo(read.node()).stream().flatMap(FlowGraph::sourceOf)
                            : Stream.of(other.source()))
                .flatMap(source -> source.text().stream());
        if (later.anyMatch(
            other ->
                Objects.equals(other.connection(), file.connection())
                    && OnceReader.overlap(other.path(), file.path()))) {
          throw step.origin()
              .at("source", "archive")
              .invalid(
                  "'archive' would move files away that a later step reads. Put it on the last step that reads them.");
        }
      }
    }
  }

  private static String marker(Value value) {
    if (!value.text().matches("[\\w.-]+")) {
      throw value.mustBe("an ending such as .done, which makes a.csv wait for a.csv.done");
    }
    return value.text();
  }

  private static String archive(Value value, String path) {
    String folder = value.text().replaceFirst("^\\./", "").replaceFirst("/*$", "/");
    if (folder.matches("\\.?/|.*[*?\\[{].*")
        || path.replaceFirst("^\\./", "").startsWith(folder)
        || folder.matches("(?i)(true|false)/")) {
      throw value.mustBe("a folder that the files do not arrive in, such as done");
    }
    return folder;
  }
}
