package io.sluice.core.mapping;

import io.sluice.spi.source.FileFormat;
import io.sluice.spi.source.RowSource;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the source of a step or of a flow node, with the kinds and keys that plugins bring. */
public final class SourceReader {
  /** Takes any key for a plugin's. A run's stored mapping must open where its plugins are not. */
  static final SourceReader TRUSTING = new SourceReader(null);

  private static final List<String> KINDS = List.of("file", "table", "query", "flow", "document");
  private static final List<String> KEYS =
      Stream.of(KINDS, List.of("connection", "optional"), FileSourceReader.OPTIONS)
          .flatMap(List::stream)
          .toList();
  private static final List<String> NODE_TRAITS = List.of("repeatable", "deterministic", "stage");

  private final @Nullable Plugins plugins;

  private SourceReader(@Nullable Plugins plugins) {
    this.plugins = plugins;
  }

  static SourceReader with(Plugins plugins) {
    return new SourceReader(plugins);
  }

  /** A map with these keys, and with those of all installed sources and formats. */
  public Section section(Value value, List<String> keys) {
    Stream<String> brought =
        plugins == null
            ? value.entries().keySet().stream()
            : Stream.concat(
                formatKeys(plugins),
                plugins.sources().stream()
                    .flatMap(
                        kind -> Stream.concat(Stream.of(kind.key()), kind.options().stream())));
    return value.section(Stream.concat(keys.stream(), brought).distinct().toList());
  }

  /** The one key that is given, of {@code kinds} and of the installed sources. */
  public String kindOf(Section source, List<String> kinds) {
    if (plugins != null) {
      return source.oneOf(
          Stream.concat(kinds.stream(), plugins.sources().stream().map(RowSource::key)).toList());
    }
    return kinds.stream().anyMatch(source::has)
        ? source.oneOf(kinds)
        : brought(source).keys().get(0);
  }

  /** The other keys of a {@code file}, or of a source that a plugin brings. */
  public List<String> optionsOf(Section source, String kind) {
    if (plugins == null) {
      return source.keys();
    }
    Stream<String> options =
        kind.equals("file")
            ? Stream.of(
                    Stream.of("connection"), FileSourceReader.OPTIONS.stream(), formatKeys(plugins))
                .flatMap(keys -> keys)
            : plugins.sourceOf(source).stream().flatMap(SourceReader::optionsOf);
    return Stream.concat(options, Stream.of("optional")).toList();
  }

  Source stepSource(Value value) {
    Section source = section(value, KEYS);
    String kind = kindOf(source, KINDS);
    if (kind.equals("flow")) {
      source.allowOnly(List.of("flow", "optional"), "a 'flow' source");
      return reference(source.required("flow"));
    }
    if (kind.equals("document")) {
      source.refuse(List.of("connection", "settle", "marker", "archive"), "a 'document' source");
      Value variable = source.required("document");
      return file(
          source, kind, NameReader.identifier(variable.text(), "variable", variable.origin()));
    }
    return read(source, kind);
  }

  /** The columns that a step's source calls optional, or a node whose rows reach it. */
  List<String> optional(Value value, FlowGraph graph) {
    Section source = section(value, KEYS);
    List<String> optional = source.or("optional", NameReader::columns, List.of());
    String read = source.or("flow", flow -> reference(flow).node(), "");
    Stream<String> ofNodes =
        graph.nodes().stream()
            .filter(node -> node.name().equals(read))
            .flatMap(node -> graph.upTo(read).stream())
            .flatMap(node -> node.operation().optional().stream());
    return Stream.concat(optional.stream(), ofNodes).distinct().toList();
  }

  /** A source of this kind, which is not {@code flow}. */
  public Source read(Section source, String kind) {
    if (kind.equals("file")) {
      return file(source, kind, source.required("file").text());
    }
    if (!KINDS.contains(kind)) {
      return provided(source, kind);
    }
    source.refuse(FileSourceReader.OPTIONS, "a '" + kind + "' source, only to a 'file'");
    source.refuse(
        brought(source).keys().stream().filter(key -> !key.equals("order_by")).toList(),
        "a '" + kind + "' source");
    String connection = source.optional("connection", Value::text);
    return kind.equals("table")
        ? new Source.Table(source.required("table").text(), connection)
        : new Source.Query(source.required("query").sql(), connection);
  }

  public static Source.Flow reference(Value value) {
    String text = value.text();
    int dot = text.indexOf('.');
    return dot < 0
        ? new Source.Flow(text, null)
        : new Source.Flow(text.substring(0, dot), text.substring(dot + 1));
  }

  private Source.File file(Section source, String kind, String path) {
    Section own = brought(source);
    if (plugins != null) {
      own.allowOnly(formatKeys(plugins).toList(), "a '" + kind + "' source");
      checkWithFormat(plugins, path, own);
    }
    return FileSourceReader.read(source, path, own, kind.equals("document"));
  }

  /** Where only a look at the files tells their format, it checks its keys then. */
  private static void checkWithFormat(Plugins plugins, String path, Section all) {
    Section own = plugins.withoutContainerKeys(all);
    for (FileFormat format : plugins.formats()) {
      Optional<String> chooser =
          own.keys().stream().filter(format.chosenBy()::contains).findFirst();
      chooser.ifPresent(key -> own.allowOnly(format.options(), "a file with '" + key + "'"));
      boolean isNamed =
          format.extensions().stream().anyMatch(path.toLowerCase(Locale.ROOT)::endsWith)
              && !own.keys().isEmpty()
              && format.options().containsAll(own.keys());
      if (chooser.isPresent() || isNamed) {
        format.check(own);
      }
    }
  }

  private Source provided(Section source, String kind) {
    boolean hasPosition = false;
    if (plugins != null) {
      RowSource provider = plugins.sourceOf(source).orElseThrow();
      source.allowOnly(
          Stream.of(List.of(kind), optionsOf(source, kind), NODE_TRAITS)
              .flatMap(List::stream)
              .toList(),
          "a '" + kind + "' source");

      if (!provider.connections().isEmpty()) {
        source.required("connection");
      }
      provider.check(source);
      hasPosition = provider.hasPosition(source);
    }
    return new Source.Provided(
        source,
        source.optional("connection", Value::text),
        hasPosition,
        FileSourceReader.read(source, kind, brought(source), /* isDocument= */ false));
  }

  /** The keys that Sluice does not know itself. */
  private static Section brought(Section source) {
    return source.only(
        source.keys().stream()
            .filter(key -> !KEYS.contains(key) && !NODE_TRAITS.contains(key))
            .toList());
  }

  private static Stream<String> optionsOf(RowSource provider) {
    return Stream.of(
            provider.options(),
            FileSourceReader.OF_VALUES,
            provider.connections().isEmpty() ? List.<String>of() : List.of("connection"))
        .flatMap(Collection::stream);
  }

  private static Stream<String> formatKeys(Plugins plugins) {
    return plugins.formats().stream().flatMap(format -> format.options().stream().sorted());
  }
}
