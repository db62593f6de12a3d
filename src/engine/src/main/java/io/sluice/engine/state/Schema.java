package io.sluice.engine.state;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.h2.api.ErrorCode;

/** The tables of state format 2. The first is Operaton's, and the only one of its own it needs. */
final class Schema {
  // An entry's "ended" counts up from 1 as entries end, and is 0 until then.
  private static final String SINCE_FORMAT_2 =
      """
      create table if not exists engine_index (
        id bigint primary key, kind varchar not null, ended bigint default 0 not null,
        body varchar not null);
      create index if not exists index_ended on engine_index (ended);
      create table if not exists engine_format (version int not null);
      """;

  // The last statement marks the schema as whole, and the first clears an attempt that was killed.
  private static final String SCRIPT =
      """
      drop all objects;
      create table act_ru_execution (
        id_ varchar primary key, rev_ int, root_proc_inst_id_ varchar, proc_inst_id_ varchar,
        business_key_ varchar, parent_id_ varchar, proc_def_id_ varchar, proc_def_key_ varchar,
        super_exec_ varchar, super_case_exec_ varchar, case_inst_id_ varchar, act_inst_id_ varchar,
        act_id_ varchar, is_active_ boolean, is_concurrent_ boolean, is_scope_ boolean,
        is_event_scope_ boolean, suspension_state_ int, cached_ent_state_ int,
        sequence_counter_ bigint, tenant_id_ varchar);
      create index execution_instance on act_ru_execution (proc_inst_id_);
      create index execution_parent on act_ru_execution (parent_id_);
      create index execution_caller on act_ru_execution (super_exec_);
      create table engine_rows (id bigint primary key, kind varchar not null, body varchar not null);
      create table engine_documents (id bigint primary key, body varchar not null);
      """
          + SINCE_FORMAT_2
          + """
      insert into engine_format values (2);
      create table engine_keys_new as select cast(0 as bigint) last_key;
      alter table engine_keys_new rename to engine_keys;
      """;

  private Schema() {}

  static void createIfAbsent(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      if (!hasRow(statement, "engine_keys")) {
        statement.execute(SCRIPT);
      }
    }
  }

  /**
   * Brings state of format 1 up to date, in a transaction that it leaves open.
   *
   * @return false if there was nothing to do
   */
  static boolean beginUpgrade(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      if (hasRow(statement, "engine_format")) {
        return false;
      }
      statement.execute(SINCE_FORMAT_2);
      statement.execute(
          """
          update engine_rows set body = '{"tenant":"<default>",' || substring(body from 2)
          where kind in ('definition', 'job', 'message', 'subscription', 'started');
          insert into engine_format values (2);
          """);
      return true;
    }
  }

  private static boolean hasRow(Statement statement, String table) throws SQLException {
    try (ResultSet rows = statement.executeQuery("select * from " + table)) {
      return rows.next();
    } catch (SQLException e) {
      return switch (e.getErrorCode()) {
        case ErrorCode.TABLE_OR_VIEW_NOT_FOUND_1,
            ErrorCode.TABLE_OR_VIEW_NOT_FOUND_WITH_CANDIDATES_2,
            ErrorCode.TABLE_OR_VIEW_NOT_FOUND_DATABASE_EMPTY_1 ->
            false;
        default -> throw e;
      };
    }
  }
}
