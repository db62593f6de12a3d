package io.sluice.core.mapping;

import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads one entry of {@code steps}. */
final class StepReader {
  private static final int DEFAULT_COMMIT_EVERY = 50_000;
  private static final Limit DEFAULT_MAX_DELETE = Limit.percent(BigDecimal.valueOf(50));
  private static final List<String> SQL_KEYS =
      List.of("name", "when", "after", "on_failure", "each", "sql", "on_replay");
  private static final List<String> CHECK_KEYS =
      List.of("name", "when", "after", "on_failure", "check_table", "checks", "versions");
  private static final List<String> LOAD_KEYS =
      List.of(
          "was",
          "source",
          "filter",
          "lookups",
          "columns",
          "target",
          "create",
          "evolve",
          "strategy",
          "clear_target",
          "allow_empty",
          "key",
          "insert_only",
          "ignore_changes",
          "order_by",
          "duplicates",
          "delete_when",
          "delete_missing",
          "max_delete",
          "watermark",
          "bulk",
          "partitions",
          "checks",
          "errors",
          "keep",
          "recovery");
  private static final List<String> KEYS =
      Stream.of(SQL_KEYS, List.of("run", "params"), LOAD_KEYS, Strategies.keys(), CHECK_KEYS)
          .flatMap(List::stream)
          .distinct()
          .toList();

  private StepReader() {}

  static Step read(Value value, FlowGraph graph, SourceReader sources) {
    Section step = value.section(KEYS);
    String name = NameReader.label(step.required("name").text(), "step", step.origin().at("name"));
    String when = step.optional("when", condition -> condition.text().strip());
    OnFailure onFailure = step.keyword("on_failure", OnFailure.STOP);
    if (step.has("run")) {
      return RunStep.read(step, name, when, onFailure);
    }
    step.refuse(List.of("params"), "a step without 'run'");
    String kind = step.oneOf(List.of("source", "sql", "check_table"));
    if (kind.equals("check_table")) {
      step.allowOnly(CHECK_KEYS, "a 'check_table' step");
      return new CheckStep(
          name,
          when,
          onFailure,
          step.origin(),
          step.required(kind).text(),
          step.or("checks", StepReader::checks, List.of()),
          step.optional("versions", CheckStep.Versions::read));
    }
    if (kind.equals("sql")) {
      step.allowOnly(SQL_KEYS, "a 'sql' step, only to one with a 'source'");
      return new SqlStep(
          name, when, onFailure, step.origin(), step.required("sql").sql(), step.flag("on_replay"));
    }
    step.refuse(
        List.of("on_replay"), "a load step, which every replay includes, only to a 'sql' step");
    Strategy strategy = Strategies.read(step);
    ErrorPolicy policy =
        strategy.hasErrorStack() ? ErrorPolicy.LOAD_AND_WARN : ErrorPolicy.FAIL_FAST;
    Value target = step.required("target");
    FileTarget file = target.isMap() ? FileTarget.read(target) : null;
    Map<String, String> columns =
        new LinkedHashMap<>(
            step.or("columns", written -> NameReader.byColumn(written, Value::sql), Map.of()));
    List<String> key = new ArrayList<>(step.or("key", NameReader::someColumns, List.of()));
    strategy
        .time()
        .ifPresent(
            time -> {
              if (columns.put(time.column(), time.expression()) != null) {
                throw step.origin()
                    .at("columns", time.column())
                    .invalid(
                        "columns: '%s' gets each row's time. Remove it here."
                            .formatted(time.column()));
              }
              key.add(time.column());
            });
    Optional<Section> missing =
        step.find("delete_missing")
            .filter(Value::isMap)
            .map(options -> options.section("where", "set"));
    missing.filter(options -> !options.has("set")).ifPresent(options -> options.required("where"));
    return new LoadStep(
        name,
        when,
        onFailure,
        step.origin(),
        sources.stepSource(step.required("source")),
        sources.optional(step.required("source"), graph),
        step.optional("filter", Value::sql),
        step.or("lookups", lookups -> NameReader.byColumn(lookups, Lookup::read), Map.of()),
        columns,
        FileTarget.nameOf(target),
        file,
        Upkeep.read(step),
        strategy,
        file == null
            ? step.or("clear_target", clear -> clear.isMap() || clear.flag(), false)
            : file.isReplaced(),
        step.flag("allow_empty"),
        key,
        step.or("insert_only", NameReader::columns, List.of()),
        step.or("ignore_changes", NameReader::columns, List.of()),
        step.or("order_by", NameReader::order, List.of()),
        step.keyword("duplicates", Duplicates.REJECT),
        step.optional("delete_when", Value::sql),
        step.or("delete_missing", options -> options.isMap() || options.flag(), false),
        step.find("clear_target")
            .filter(Value::isMap)
            .map(clear -> clear.section("where").required("where").sql())
            .or(() -> missing.map(options -> options.optional("where", Value::sql)))
            .orElse(null),
        missing
            .map(
                options ->
                    options.or(
                        "set",
                        marks -> NameReader.bySomeColumns(marks, Value::sql),
                        Map.<String, String>of()))
            .orElse(Map.of()),
        step.or("max_delete", Limit::read, DEFAULT_MAX_DELETE),
        step.optional("watermark", StepReader::watermark),
        step.flag("bulk"),
        step.optional("partitions", Partitions::read),
        step.or("checks", StepReader::checks, List.of()),
        step.or(
            "errors",
            errors -> errors(errors, policy),
            new ErrorHandling(policy, null, false, true, null, List.of(), null)),
        step.or("keep", StepReader::keep, Keep.NOTHING),
        step.or("recovery", StepReader::recovery, Recovery.RESTART));
  }

  static Map<String, String> match(Section section) {
    return NameReader.bySomeColumns(section.required("match"), Value::text);
  }

  private static Watermark watermark(Value value) {
    Section watermark = value.section("column", "lookback", "per", "zone");
    return new Watermark(
        watermark.required("column").text(),
        watermark.optional("lookback", StepReader::lookback),
        watermark.optional("per", per -> per.each(Value::text)),
        watermark.optional("zone", MappingReader::timezone));
  }

  private static Watermark.Lookback lookback(Value value) {
    return value.text().matches("\\d{1,38}(\\.\\d{1,38})?")
        ? new Watermark.Amount(new BigDecimal(value.text()))
        : new Watermark.Time(
            value.duration("a duration, such as 10m, 2h or 7d, or a number for a numeric column"));
  }

  private static List<DeclaredCheck> checks(Value value) {
    List<DeclaredCheck> checks = value.each(StepReader::check);
    Set<String> names = new HashSet<>();
    for (DeclaredCheck check : checks) {
      if (!names.add(check.name())) {
        throw check.origin().invalid("Two checks are named '" + check.name() + "'. Rename one.");
      }
    }
    return checks;
  }

  private static DeclaredCheck check(Value value) {
    Section check = value.section("name", "condition", "unique", "references");
    String name = check.required("name").text();
    return switch (check.oneOf(List.of("condition", "unique", "references"))) {
      case "condition" ->
          new DeclaredCheck.Condition(name, check.required("condition").sql(), check.origin());
      case "unique" ->
          new DeclaredCheck.Unique(
              name, NameReader.someColumns(check.required("unique")), check.origin());
      default -> {
        Section parent = check.required("references").section("table", "match");
        yield new DeclaredCheck.References(
            name, parent.required("table").text(), match(parent), check.origin());
      }
    };
  }

  private static ErrorHandling errors(Value value, ErrorPolicy defaultPolicy) {
    Section errors =
        value.section("policy", "max", "recycle", "auto_trace", "semantic_key", "unit", "review");
    ErrorPolicy policy = errors.keyword("policy", defaultPolicy);
    if (policy.loadsValidRows()) {
      errors.refuse(
          List.of("auto_trace"), "'policy: " + policy.keyword() + "', only to 'fail_fast'");
    }
    Review review = errors.has("review") ? Review.read(errors.required("review")) : null;
    if (review != null
        && policy != ErrorPolicy.LOAD_AND_WARN
        && policy != ErrorPolicy.LOAD_AND_PASS) {
      throw errors
          .required("review")
          .invalid(
              "needs the policy load_and_warn or load_and_pass: under %s a bad row ends the step."
                  .formatted(policy.keyword()));
    }
    return new ErrorHandling(
        policy,
        errors.optional("max", Limit::read),
        errors.flag("recycle"),
        errors.or("auto_trace", Value::flag, true),
        errors.optional("semantic_key", StepReader::semanticKey),
        errors.or("unit", NameReader::someColumns, List.of()),
        review);
  }

  private static SemanticKey semanticKey(Value value) {
    return !value.isList() && value.text().equals("auto")
        ? SemanticKey.AUTO
        : new SemanticKey(NameReader.someColumns(value));
  }

  private static Keep keep(Value value) {
    Section keep = value.section("after", "until", "detail");
    List<Keep.Point> points =
        keep.required("after").oneOrMore(point -> point.keyword(Keep.Point.class));
    Set<Keep.Point> after = EnumSet.copyOf(points);
    Keep.Detail detail = keep.keyword("detail", Keep.Detail.ALL);
    return switch (keep.or("until", Value::text, "success")) {
      case "success" -> new Keep(after, Keep.Until.SUCCESS, null, detail);
      case "purge" -> new Keep(after, Keep.Until.PURGE, null, detail);
      default ->
          new Keep(
              after,
              Keep.Until.EXPIRY,
              keep.required("until").duration("success, purge or a duration such as 7d"),
              detail);
    };
  }

  private static Recovery recovery(Value value) {
    Section recovery = value.section("strategy", "commit_every");
    Recovery.Mode mode = recovery.keyword("strategy", Recovery.Mode.RESTART);
    if (mode != Recovery.Mode.RESUME) {
      recovery.refuse(
          List.of("commit_every"), "'strategy: " + mode.keyword() + "', only to 'resume'");
      return new Recovery(mode, 0);
    }
    return new Recovery(
        mode,
        recovery.or(
            "commit_every", rows -> (int) rows.whole(1, Integer.MAX_VALUE), DEFAULT_COMMIT_EVERY));
  }
}
