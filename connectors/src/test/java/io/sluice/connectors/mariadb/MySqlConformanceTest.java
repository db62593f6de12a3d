package io.sluice.connectors.mariadb;

import io.sluice.connectors.conformance.CatalogContract;
import io.sluice.connectors.conformance.ConversionContract;
import io.sluice.connectors.conformance.SessionContract;
import io.sluice.connectors.conformance.WorkspaceContract;
import io.sluice.connectors.conformance.WritingContract;
import io.sluice.connectors.testing.OnMySql;
import io.sluice.connectors.testing.TestDatabase;
import org.junit.jupiter.api.Nested;

@OnMySql
class MySqlConformanceTest {

  @Nested
  class Converting extends ConversionContract {
    Converting() {
      super(TestDatabase::mysql);
    }
  }

  @Nested
  class Describing extends CatalogContract {
    Describing() {
      super(TestDatabase::mysql);
    }
  }

  @Nested
  class Staging extends WorkspaceContract {
    Staging() {
      super(TestDatabase::mysql);
    }
  }

  @Nested
  class Writing extends WritingContract {
    Writing() {
      super(TestDatabase::mysql);
    }

    @Override
    protected String createNumbered() {
      return "create table numbered (id integer auto_increment primary key, v integer)";
    }

    @Override
    protected boolean identityFollowsExplicitValues() {
      return true;
    }
  }

  @Nested
  class Sessions extends SessionContract {
    Sessions() {
      super(TestDatabase::mysql);
    }

    @Override
    protected String slowQuery() {
      return "select sum(length(md5(concat(a.id, b.id, c.id, d.id)))) from information_schema.collations a, information_schema.collations b, information_schema.collations c, information_schema.collations d";
    }
  }
}
