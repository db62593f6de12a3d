package io.sluice.connectors.postgresql;

import io.sluice.connectors.sql.ShapeBuilder;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableColumn.Fill;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.database.TableShape.Condition;
import io.sluice.core.database.TableShape.ForeignKey;
import io.sluice.core.database.TableShape.UniqueKey;
import io.sluice.core.sql.SqlText;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads one table's shape from {@code pg_catalog}. */
final class PostgresTableReader {
  // An index refuses a row whose expression fails, or whose long value it cannot hold.
  private static final String TABLE =
      """
      select c.oid, n.nspname, c.relname, c.relkind,
        c.relkind <> 'r' or c.relispartition or c.relhassubclass or c.relhasrules or c.relrowsecurity
        or exists (select from pg_trigger where tgrelid = c.oid and not tgisinternal and tgenabled <> 'D')
        or exists (
          select from pg_index i
          left join pg_attribute a on a.attrelid = i.indrelid and a.attnum = any (i.indkey)
          where i.indrelid = c.oid and (i.indisexclusion or i.indexprs is not null or i.indpred is not null
            or (a.attlen < 0 and a.atttypid <> 'numeric'::regtype and a.atttypmod not between 0 and 600))
        ) as hidden_rules
      from pg_class c join pg_namespace n on n.oid = c.relnamespace
      where c.oid = to_regclass(?) and c.relkind in ('r', 'p', 'v', 'm', 'f')""";

  // Each column's chain of domains ends at its base type. An array of a domain over money counts as
  // one of money, which must not be read from text.
  private static final String COLUMNS =
      """
      with recursive chain as (
        select attnum, atttypid as type, atttypmod as modifier, 0 as depth, false as not_null,
          array[]::oid[] as domains
        from pg_attribute where attrelid = ?::oid and attnum > 0 and not attisdropped
        union all
        select c.attnum, t.typbasetype, t.typtypmod, c.depth + 1, c.not_null or t.typnotnull,
          c.domains || t.oid
        from chain c join pg_type t on t.oid = c.type and t.typtype = 'd')
      select distinct on (a.attnum) a.attname,
        case when exists (select from pg_type e where e.typarray = c.type and e.typoutput = 'cash_out'::regproc)
          then 'money[]' else format_type(c.type, c.modifier) end as type,
        a.attnotnull or c.not_null as not_null, a.attidentity <> '' as identity,
        a.attgenerated <> '' as generated, pg_get_expr(d.tree, a.attrelid) as default_sql,
        d.tree::text !~ '[{](SQLVALUEFUNCTION|COERCEVIAIO|NEXTVALUEEXPR)' and not exists (
          select from regexp_matches(d.tree::text, 'funcid ([0-9]+)', 'g') called
          join pg_proc p on p.oid = called[1]::oid where p.provolatile <> 'i') as constant,
        (select oid::regcollation::text from pg_collation
          where oid = a.attcollation and not collisdeterministic) as collation,
        array(select conname::text from pg_constraint
          where contypid = any (c.domains) and contype = 'c' order by oid) as check_names,
        array(select pg_get_expr(conbin, 0) from pg_constraint
          where contypid = any (c.domains) and contype = 'c' order by oid) as checks
      from chain c
      join pg_attribute a on a.attrelid = ?::oid and a.attnum = c.attnum
      cross join lateral (select coalesce(
        (select adbin from pg_attrdef where adrelid = a.attrelid and adnum = a.attnum),
        (select typdefaultbin from pg_type where oid = a.atttypid)) as tree) d
      order by a.attnum, c.depth desc""";

  private static final String UNIQUE_INDEXES =
      """
      select c.relname, i.indisprimary, pg_get_expr(i.indpred, i.indrelid) as predicate,
        coalesce((to_jsonb(i) ->> 'indnullsnotdistinct')::boolean, false) as nulls_clash,
        not i.indimmediate as deferrable,
        array(select coalesce(a.attname, '')::text from generate_series(0, i.indnkeyatts - 1) n
          left join pg_attribute a on a.attrelid = i.indrelid and a.attnum = i.indkey[n]
          order by n) as columns,
        array(select pg_get_indexdef(i.indexrelid, n, false)
          from generate_series(1, i.indnkeyatts) n order by n) as parts,
        array(select attname::text from pg_attribute
          where attrelid = i.indrelid and concat(i.indexprs, i.indpred) ~ (':varattno ' || attnum || ' ')
          order by attnum) as columns_read,
        array(select coalesce((select ' collate ' || o.oid::regcollation from pg_collation o
            where o.oid = i.indcollation[n] and not o.collisdeterministic and not exists (
              select from pg_attribute
              where attrelid = i.indrelid and attnum = i.indkey[n] and attcollation = o.oid)), '')
          from generate_series(0, i.indnkeyatts - 1) n order by n) as collations
      from pg_index i join pg_class c on c.oid = i.indexrelid
      where i.indrelid = ?::oid and i.indisunique and i.indisready and not i.indisexclusion
      order by c.oid""";

  // A foreign key to or from a partitioned table is repeated for each partition at the other end.
  private static final String CONSTRAINTS =
      """
      select k.conname, k.contype, pg_get_expr(k.conbin, k.conrelid) as check_sql,
        cn.nspname as child_schema, c.relname as child, pn.nspname as parent_schema, p.relname as parent,
        k.confdeltype in ('c', 'n', 'd') as cascades,
        k.confmatchtype = 'f' and cardinality(k.conkey) > 1 and k.conrelid = t.oid as match_full,
        coalesce(0 >= any (k.conkey), false)
          or coalesce((to_jsonb(k) ->> 'conperiod')::boolean, false)
        or (k.contype = 'f' and k.conrelid = t.oid and (row_security_active(p.oid)
          or not has_schema_privilege(pn.oid, 'usage')
          or exists (select from unnest(k.confkey) number where not has_column_privilege(p.oid, number, 'select')))) as opaque,
        array(select attname::text from unnest(k.conkey) with ordinality u(number, position)
          join pg_attribute on attrelid = k.conrelid and attnum = number order by position) as columns,
        array(select attname::text from unnest(k.confkey) with ordinality u(number, position)
          join pg_attribute on attrelid = k.confrelid and attnum = number order by position) as parent_columns
      from (select ?::oid as oid) t
      join pg_constraint k on t.oid in (k.conrelid, k.confrelid) and k.contype in ('c', 'f')
      join pg_class c on c.oid = k.conrelid join pg_namespace cn on cn.oid = c.relnamespace
      left join pg_class p on p.oid = k.confrelid left join pg_namespace pn on pn.oid = p.relnamespace
      where coalesce((to_jsonb(k) ->> 'conenforced')::boolean, true) and not exists (
        select from pg_constraint whole
        where whole.oid = k.conparentid and t.oid in (whole.conrelid, whole.confrelid))
      order by k.oid""";

  private static final Pattern NEXT_VALUE = Pattern.compile("nextval\\('.*'::regclass\\)");

  private final Session session;
  private final Syntax syntax;

  private record Found(long oid, ShapeBuilder shape) {}

  PostgresTableReader(Session session, Syntax syntax) {
    this.session = session;
    this.syntax = syntax;
  }

  Optional<TableShape> read(String quotedName) {
    return session.first(TABLE, PostgresTableReader::table, quotedName).map(this::complete);
  }

  Optional<TableName> name(String quotedName) {
    return session.first(TABLE, row -> table(row).shape().name(), quotedName);
  }

  private TableShape complete(Found table) {
    ShapeBuilder shape = table.shape();
    session.forEach(COLUMNS, row -> addColumn(shape, row), table.oid(), table.oid());
    session.forEach(UNIQUE_INDEXES, row -> addUniqueKey(shape, row), table.oid());
    session.forEach(CONSTRAINTS, row -> addConstraint(shape, row), table.oid());
    return shape.build();
  }

  private static Found table(ResultSet row) throws SQLException {
    ShapeBuilder shape =
        new ShapeBuilder(new TableName(row.getString("nspname"), row.getString("relname")));
    shape.hiddenRules(row.getBoolean("hidden_rules"));
    switch (row.getString("relkind")) {
      case "v" -> shape.notATable("a view");
      case "m" -> shape.notATable("a materialized view");
      case "f" -> shape.notATable("a foreign table");
      default -> {}
    }
    return new Found(row.getLong("oid"), shape);
  }

  private void addColumn(ShapeBuilder shape, ResultSet row) throws SQLException {
    String name = row.getString("attname");
    SqlType type = PostgresTypes.of(row.getString("type"));
    // The catalog prints a default without the cast that rounds it.
    String constant = "cast(%s as %s)".formatted(row.getString("default_sql"), type.sql());
    String collation = row.getString("collation");
    shape.column(
        name,
        collation == null ? type : PostgresTypes.collated(type, collation),
        !row.getBoolean("not_null"),
        fill(row),
        constant);
    List<String> checkNames = ShapeBuilder.texts(row, "check_names");
    List<String> checks = ShapeBuilder.texts(row, "checks");
    for (int i = 0; i < checks.size(); i++) {
      shape.condition(new Condition(checkNames.get(i), List.of(name), over(name, checks.get(i))));
    }
  }

  private static Fill fill(ResultSet row) throws SQLException {
    String defaultSql = row.getString("default_sql");
    if (row.getBoolean("generated")) {
      return Fill.COMPUTED;
    }
    if (defaultSql == null) {
      return row.getBoolean("identity") ? Fill.IDENTITY : Fill.NULL;
    }
    if (NEXT_VALUE.matcher(defaultSql).matches()) {
      return Fill.IDENTITY;
    }
    return row.getBoolean("constant") ? Fill.CONSTANT : Fill.VARYING;
  }

  /** A domain's check, with the column in the place of VALUE. */
  private String over(String column, String check) {
    return SqlText.of(check, syntax.lexicon()).tokens().stream()
        .map(token -> token.text().equals("VALUE") ? syntax.quote(column) : token.text())
        .collect(Collectors.joining());
  }

  private void addUniqueKey(ShapeBuilder shape, ResultSet row) throws SQLException {
    List<String> columns = ShapeBuilder.texts(row, "columns");
    List<String> printed = ShapeBuilder.texts(row, "parts");
    List<String> collations = ShapeBuilder.texts(row, "collations");
    List<String> parts = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      String part = columns.get(i).isEmpty() ? printed.get(i) : syntax.quote(columns.get(i));
      parts.add(collations.get(i).isEmpty() ? part : "(" + part + collations.get(i) + ")");
    }
    shape.uniqueKey(
        new UniqueKey(
            row.getString("relname"),
            Stream.concat(columns.stream(), ShapeBuilder.texts(row, "columns_read").stream())
                .filter(column -> !column.isEmpty())
                .distinct()
                .toList(),
            parts,
            row.getString("predicate"),
            row.getBoolean("nulls_clash"),
            row.getBoolean("deferrable")),
        row.getBoolean("indisprimary"));
  }

  private static void addConstraint(ShapeBuilder shape, ResultSet row) throws SQLException {
    // A check on the whole row, or a key over a period, is left to the database. So is a foreign
    // key whose parents this role may not see, as the database sees them all.
    boolean opaque = row.getBoolean("opaque");
    shape.hiddenRules(opaque || row.getBoolean("match_full"));
    if (opaque) {
      return;
    }
    String name = row.getString("conname");
    List<String> columns = ShapeBuilder.texts(row, "columns");
    if (row.getString("contype").equals("c")) {
      shape.condition(new Condition(name, columns, row.getString("check_sql")));
    } else {
      shape.foreignKey(
          new ForeignKey(
              name,
              new TableName(row.getString("child_schema"), row.getString("child")),
              columns,
              new TableName(row.getString("parent_schema"), row.getString("parent")),
              ShapeBuilder.texts(row, "parent_columns"),
              row.getBoolean("cascades")));
    }
  }
}
