package io.sluice.connectors.postgresql;

import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableName;

/**
 * Asks whether a text is valid input for a type. Catching a cast's exception is ten times as slow
 * as the cast and rules out parallel plans, so this is for what no plain test can tell.
 */
final class InputCheck {
  private static final int FIRST_VERSION_WITH_OWN_CHECK = 16;

  // Unlike a cast, jsonb_to_record refuses a value that is too long for bit(3) or varchar(3)[].
  private static final String DEFINITION =
      """
      create or replace function %s(value text, type_name text) returns boolean
      language plpgsql stable strict as $$
      begin
        case type_name
          when 'jsonb' then perform value::jsonb;
          when 'json' then perform value::json;
          when 'timestamptz' then perform value::timestamptz;
          else execute format('select v from jsonb_to_record($1) as r(v %%s)', type_name)
            using jsonb_build_object('v', value);
        end case;
        return true;
      exception when data_exception or integrity_constraint_violation or syntax_error
        or program_limit_exceeded or statement_too_complex or internal_error then
        return false;
      end $$""";

  // The function gives an array's own text, so that its type reads and checks the elements.
  private static final String ARRAY_DEFINITION =
      """
      create or replace function %s(value text, type_name text) returns text
      language plpgsql stable strict as $$
      begin
        if type_name in ('json[]', 'jsonb[]') then
          return array(select e::text from json_array_elements(value::json) e)::text;
        end if;
        return v::text from json_to_record(json_build_object('v', value::json)) as r(v text[]);
      exception when data_exception or program_limit_exceeded or statement_too_complex then
        return null;
      end $$""";

  private final Syntax syntax;
  private final String function;
  private final String arrayFunction;
  private final int serverVersion;

  InputCheck(Syntax syntax, String workSchema, int serverVersion) {
    this.syntax = syntax;
    this.function = syntax.table(new TableName(workSchema, "is_valid_input"));
    this.arrayFunction = syntax.table(new TableName(workSchema, "array_from_json"));
    this.serverVersion = serverVersion;
  }

  String definition() {
    return DEFINITION.formatted(function);
  }

  String arrayDefinition() {
    return ARRAY_DEFINITION.formatted(arrayFunction);
  }

  /** A JSON array as input for a type of array; null where it is not one, or is ragged. */
  String arrayFromJson(String text, String type) {
    return "%s(%s, %s)".formatted(arrayFunction, text, syntax.text(type));
  }

  /** The check for a type that may come from an extension, which the server's own cannot judge. */
  String anyType(String text, String type) {
    return "%s(%s, %s)".formatted(function, text, syntax.text(type));
  }

  String builtInType(String text, String type) {
    return serverVersion >= FIRST_VERSION_WITH_OWN_CHECK
        ? "pg_input_is_valid(%s, %s)".formatted(text, syntax.text(type))
        : anyType(text, type);
  }

  /** A query with the same columns that needs no work schema. It is not fit to run. */
  String withoutFunction(String query) {
    return query
        .replace(function + "(", "pg_catalog.texteq(")
        .replace(arrayFunction + "(", "pg_catalog.btrim(");
  }
}
