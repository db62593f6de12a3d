package io.sluice.app.console;

import io.sluice.app.testing.Shell;
import java.io.IOException;
import java.nio.file.Path;
import org.springframework.security.crypto.bcrypt.BCrypt;

/** A shop with a user for each role, whose password is oolong, and salaries to hide. */
final class Payroll {
  static final String MAPPING =
      """
      steps:
        - name: pay
          source: {file: pay.csv}
          target: pay
          strategy: incremental_update
      """;

  private static final String CONSOLE =
      """
      console:
        users:
          admin: '%1$s'
          operator: {password: '%1$s', role: operator}
          steward: {password: '%1$s', role: {payroll: steward, "*": viewer}}
          viewer: {password: '%1$s', role: viewer}
          outsider: {password: '%1$s', role: {notes: operator}}
        hidden:
          payroll: {steward: [salary], viewer: [name]}
          notes: {viewer: [bdoy]}
          audit: {viewer: [salary]}
      """;

  private Payroll() {}

  /** {@code more} is further lines under {@code console}. */
  static Shop shop(Path folder, String more) throws IOException {
    new Shell(folder)
        .write("mappings/payroll.yaml", MAPPING)
        .write(
            "mappings/audit.yaml",
            "steps: [{name: check, sql: \"select cast(salary || 'x' as int) from pay\", on_failure: suspend}]")
        .write(
            "pay.csv",
            """
            id,name,Salary,grade
            1,Ann,7391001,1
            2,Bob,7391x,1
            3,Cat,7391003,high
            4,Doe,Dan,7391004,1
            5,Eve,7391005,0
            6,Fay,7391006,9
            7,Gus,7391001,1
            """);
    Shop shop =
        new Shop(folder, CONSOLE.formatted(BCrypt.hashpw("oolong", BCrypt.gensalt(4))) + more);
    shop.database.execute(
        """
        create table pay (id int primary key, name text, salary int, grade int,
          constraint earned check (grade > 0 or salary < 10), unique (salary));
        insert into pay values (1, 'Ann', 7391001, 1);
        create function refuse() returns trigger language plpgsql as
          'begin if new.grade = 9 then raise exception ''no pay of %'', new.salary; end if; return new; end';
        create trigger guard before insert on pay for each row execute function refuse()""");
    return shop;
  }
}
