package io.sluice.connectors.load;

import org.junit.jupiter.api.Nested;
import io.sluice.connectors.testing.TestDatabase;
class ReplacingTest {
@Nested
class OnDuckDb extends ReplacingContract {
@Override
TestDatabase newDatabase() { return TestDatabase.duckdb(); }
}

@Nested
class OnPostgres extends ReplacingContract {
@Override
TestDatabase newDatabase() { return TestDatabase.postgresql(); }
}

@Nested
class OnMariaDb extends ReplacingContract {
@Override
TestDatabase newDatabase() { return TestDatabase.mariadb(); }
}
}
