package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

@Slow
class MariaDbLoadTest {

  @Nested
  class ChecksCases extends ChecksContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.mariadb();
    }
  }

  @Nested
  class StrategiesCases extends StrategiesContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.mariadb();
    }
  }

  @Nested
  class ErrorStackCases extends ErrorStackContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.mariadb();
    }
  }

  @Nested
  class RecoveryCases extends RecoveryContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.mariadb();
    }
  }

  @Nested
  class HalvesCases extends HalvesContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.mariadb();
    }
  }

  @Nested
  class NarrowTextsCases extends NarrowTextsContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.mariadb();
    }
  }

  @Nested
  class OwnCases extends LoadCase {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.mariadb();
    }

    @Test
    void rejectsWhatOnlyANarrowTypeCannotHold() {
      sql(
          "create table t (id int primary key, name varchar(5) character set latin1, seen timestamp null)");
      sluice.csv("id,name,seen", "1,é,2024-02-29 08:30", "2,ж,", "3,,1900-01-01", "4,,soon");
      sluice.step(FILE_TO_T);

      assertStep(sluice.run(), "warning read=4 inserted=1 rejected=3");
      assertErrors("2,ж,~ type", "3,~,1900-01-01 type", "4,~,soon type");
      assertThat(sluice.errors().get(0).reasons().get(0).message()).contains("latin1");
    }

    @Test
    void isolatesRowsThatAQueryWouldOnlyWarnAbout() {
      sql("create table t (id int primary key, share decimal(9,2), n int)");
      sluice.csv("id,parts,n", "1,4,7", "2,0,7", "3,4,12abc");
      sluice.step(
          FILE_TO_T + ", columns: {share: 1 / cast(parts as signed), n: cast(n as signed) + 1}");

      assertStep(sluice.run(), "warning read=3 inserted=1 rejected=2");
      assertErrors("2,0,7 database", "3,4,12abc database");
    }

    @Test
    void keysClashByTheirCollationAndChangesAreExact() {
      sql(
          "create table t (code varchar(5) collate utf8mb4_unicode_ci primary key, v varchar(5) collate utf8mb4_bin)",
          "insert into t values ('x', 'v'), ('y', 'v')");
      sluice.csv("code,v", "a,1", "\"A \",2", "X,\"v \"", "y,v");
      sluice.step(UPSERT);

      assertStep(sluice.run(), "warning read=4 updated=1 unchanged=1 rejected=2");
      assertErrors("a,1 unique", "A ,2 unique");
    }

    @Test
    void insertsAChainOfAnyDepthParentsFirst() {
      sql(
          "create table t (id int primary key, parent int, foreign key (parent) references t (id))",
          "create table src as select seq as id, nullif(seq + 1, 1101) as parent from seq_1_to_1100");
      sluice.step("source: {table: src}, target: t");

      assertStep(sluice.run(), "success read=1100 inserted=1100");
    }
  }
}
