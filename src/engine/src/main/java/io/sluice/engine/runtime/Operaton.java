package io.sluice.engine.runtime;

import io.sluice.engine.state.Database;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.util.HashMap;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.apache.ibatis.builder.xml.XMLMapperBuilder;
import org.apache.ibatis.builder.xml.XMLStatementBuilder;
import org.apache.ibatis.io.Resources;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.TransactionIsolationLevel;
import org.apache.ibatis.session.defaults.DefaultSqlSessionFactory;
import org.apache.ibatis.transaction.Transaction;
import org.apache.ibatis.transaction.managed.ManagedTransaction;
import org.apache.ibatis.transaction.managed.ManagedTransactionFactory;
import org.h2.jdbcx.JdbcDataSource;
import org.operaton.bpm.engine.ProcessEngines;
import org.operaton.bpm.engine.impl.ProcessEngineImpl;
import org.operaton.bpm.engine.impl.cfg.StandaloneProcessEngineConfiguration;
import org.operaton.bpm.engine.impl.context.Context;
import org.operaton.bpm.engine.impl.db.entitymanager.DbEntityManagerFactory;
import org.operaton.bpm.engine.impl.history.HistoryLevel;
import org.operaton.bpm.engine.impl.interceptor.Session;
import org.operaton.bpm.engine.impl.persistence.GenericManagerFactory;
import org.operaton.bpm.engine.impl.persistence.deploy.cache.DefaultCacheFactory;
import org.operaton.bpm.engine.impl.persistence.deploy.cache.DeploymentCache;
import org.operaton.bpm.engine.impl.persistence.entity.ExecutionEntity;
import org.operaton.bpm.engine.impl.persistence.entity.ExecutionManager;
import org.operaton.bpm.engine.impl.persistence.entity.ProcessDefinitionEntity;

/**
 * Operaton, cut down to the part that moves tokens and stores them. Its jobs, variables, messages
 * and expressions all differ from Zeebe's, and starting them would take seconds, so they are never
 * set up; nor are its scripting, history, identity, DMN and CMMN.
 */
final class Operaton extends StandaloneProcessEngineConfiguration {
  private static final String EXECUTION_MAPPING =
      "org/operaton/bpm/engine/impl/mapping/entity/Execution.xml";

  /**
   * Sets Operaton up on the database's own connection and transaction.
   *
   * @param graphs finds the graph of a process definition by its key
   * @param onRemoval hears of each execution that goes, whether it completed or was cancelled
   */
  Operaton(
      Database database,
      LongFunction<ProcessDefinitionEntity> graphs,
      Consumer<ExecutionEntity> onRemoval) {
    databaseType = "h2";
    historyLevel = HistoryLevel.HISTORY_LEVEL_NONE;
    idGenerator = () -> Long.toString(database.nextKey());
    setMetricsEnabled(false);
    setJdbcBatchProcessing(false);
    setDisableExceptionCode(true);
    setEnableCmdExceptionLogging(false);
    deploymentCache =
        new DeploymentCache(new DefaultCacheFactory(), 1) {
          @Override
          public ProcessDefinitionEntity findDeployedProcessDefinitionById(String id) {
            return graphs.apply(Long.parseLong(id));
          }
        };
    sqlSessionFactory = new DefaultSqlSessionFactory(executionMapping(database.connection()));
    initCommandContextFactory();
    initTransactionContextFactory();
    initCommandExecutors();
    initDelegateInterceptor();
    initProcessApplicationManager();
    sessionFactories = new HashMap<>();
    initPersistenceProviders();
    addSessionFactory(new DbEntityManagerFactory(idGenerator));
    addSessionFactory(
        new GenericManagerFactory(ExecutionManager.class) {
          @Override
          public Session openSession() {
            return new ExecutionManager() {
              @Override
              public void deleteExecution(ExecutionEntity execution) {
                onRemoval.accept(execution);
                // Not the inherited method, which goes on to delete authorizations.
                getDbEntityManager().delete(execution);
              }
            };
          }
        });
    processEngine =
        new ProcessEngineImpl(this) {
          @Override
          protected void executeSchemaOperations() {
            // The database has made the one table that is needed.
          }
        };
    // The static registry would keep this engine in memory after it is closed.
    ProcessEngines.unregister(processEngine);
  }

  /** Runs one command and writes its executions, without committing. */
  <T> T command(Supplier<T> work) {
    return commandExecutorTxRequired.execute(context -> work.get());
  }

  /** The execution of a process instance or of an element instance, within a command. */
  static Optional<ExecutionEntity> find(long key) {
    return Optional.ofNullable(
            Context.getCommandContext().getExecutionManager().findExecutionById(Long.toString(key)))
        .filter(ExecutionEntity::isScope);
  }

  static ExecutionEntity execution(long key) {
    return find(key).orElseThrow();
  }

  static long key(ExecutionEntity execution) {
    return Long.parseLong(execution.getId());
  }

  private static Configuration executionMapping(Connection connection) {
    // MyBatis's own data sources would load every JDBC driver on the class path.
    var transactions =
        new ManagedTransactionFactory() {
          @Override
          public Transaction newTransaction(
              DataSource unused, TransactionIsolationLevel level, boolean autoCommit) {
            return new ManagedTransaction(connection, /* closeConnection= */ false);
          }
        };
    var configuration =
        new Configuration(new Environment("engine", transactions, new JdbcDataSource())) {
          @Override
          public void addIncompleteStatement(XMLStatementBuilder statement) {
            // The search queries need other mappings, and are never run.
          }
        };
    var variables = new Properties();
    variables.setProperty("prefix", "");
    initSqlSessionFactoryProperties(variables, "", "h2");
    configuration.setVariables(variables);
    try (InputStream xml = Resources.getResourceAsStream(EXECUTION_MAPPING)) {
      new XMLMapperBuilder(xml, configuration, EXECUTION_MAPPING, configuration.getSqlFragments())
          .parse();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return configuration;
  }
}
