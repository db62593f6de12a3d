package io.sluice.connectors.sqlite;

import io.sluice.connectors.conformance.CatalogContract;
import io.sluice.connectors.conformance.ConversionContract;
import io.sluice.connectors.conformance.SessionContract;
import io.sluice.connectors.conformance.WorkspaceContract;
import io.sluice.connectors.conformance.WritingContract;
import io.sluice.connectors.testing.TestDatabase;
import org.junit.jupiter.api.Nested;

class SqliteConformanceTest {

  @Nested
  class Converting extends ConversionContract {
    Converting() {
      super(TestDatabase::sqlite);
    }
  }

  @Nested
  class Describing extends CatalogContract {
    Describing() {
      super(TestDatabase::sqlite);
    }
  }

  @Nested
  class Staging extends WorkspaceContract {
    Staging() {
      super(TestDatabase::sqlite);
    }
  }

  @Nested
  class Writing extends WritingContract {
    Writing() {
      super(TestDatabase::sqlite);
    }

    @Override
    protected String createNumbered() {
      return "create table numbered (id integer primary key, v integer)";
    }

    @Override
    protected boolean identityFollowsExplicitValues() {
      return true;
    }
  }

  @Nested
  class Sessions extends SessionContract {
    Sessions() {
      super(TestDatabase::sqlite);
    }

    @Override
    protected String slowQuery() {
      return "with recursive r (n) as (select 1 union all select n + 1 from r) select max(n) from r";
    }

    @Override
    protected boolean holdersCanBeDisconnected() {
      return false;
    }
  }
}
