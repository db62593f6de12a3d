package io.sluice.peers;

import com.zaxxer.hikari.HikariDataSource;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.Job;
import org.springframework.batch.core.JobExecution;
import org.springframework.batch.core.JobParameters;
import org.springframework.batch.core.Step;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.JobRepositoryFactoryBean;
import org.springframework.batch.core.step.builder.FaultTolerantStepBuilder;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.item.ItemStreamReader;
import org.springframework.batch.item.ItemWriter;
import org.springframework.batch.item.database.JdbcBatchItemWriter;
import org.springframework.batch.item.database.builder.JdbcBatchItemWriterBuilder;
import org.springframework.batch.item.file.FlatFileParseException;
import org.springframework.batch.item.file.builder.FlatFileItemReaderBuilder;
import org.springframework.batch.item.file.transform.DelimitedLineTokenizer;
import org.springframework.batch.item.support.builder.SynchronizedItemStreamReaderBuilder;
import org.springframework.batch.item.validator.ValidatingItemProcessor;
import org.springframework.batch.item.validator.ValidationException;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;

/**
 * Loads the sales by a step of chunks with skips, and prints the job's seconds without Java's
 * start.
 *
 * @param validates whether {@link SaleRules} finds the bad rows; else the database refuses them
 */
public record SpringBatchLoad(Path file, int chunk, int threads, boolean validates) {
  /** Takes the url, the user, and this record's components. */
  public static void main(String[] arguments) throws Exception {
    SpringBatchLoad load =
        new SpringBatchLoad(
            Path.of(arguments[2]),
            Integer.parseInt(arguments[3]),
            Integer.parseInt(arguments[4]),
            Boolean.parseBoolean(arguments[5]));
    try (HikariDataSource database = new HikariDataSource();
        PrintWriter rejects = new PrintWriter(load.file + ".rejects", StandardCharsets.UTF_8)) {
      database.setJdbcUrl(arguments[0]);
      database.setUsername(arguments[1]);
      database.setMaximumPoolSize(load.threads + 2);
      database.addDataSourceProperty("reWriteBatchedInserts", "true");
      System.out.println(load.seconds(database, new Rejects(rejects)));
    }
  }

  private double seconds(DataSource database, Rejects rejects) throws Exception {
    PlatformTransactionManager transactions = new JdbcTransactionManager(database);
    JobRepository jobs = newRepository(database, transactions);
    Job job =
        new JobBuilder("sales", jobs).start(step(database, transactions, jobs, rejects)).build();
    long start = System.nanoTime();
    JobExecution execution = jobs.createJobExecution(job.getName(), new JobParameters());
    job.execute(execution);
    if (execution.getStatus() != BatchStatus.COMPLETED) {
      throw new IllegalStateException("The job failed: " + execution.getAllFailureExceptions());
    }
    return (System.nanoTime() - start) / 1e9;
  }

  private Step step(
      DataSource database,
      PlatformTransactionManager transactions,
      JobRepository jobs,
      Rejects rejects) {
    FaultTolerantStepBuilder<Sale, Sale> step =
        new StepBuilder("load", jobs)
            .<Sale, Sale>chunk(chunk, transactions)
            .reader(reader())
            .writer(writer(database))
            .faultTolerant()
            .skipLimit(Integer.MAX_VALUE)
            .skip(FlatFileParseException.class)
            .skip(ValidationException.class)
            .skip(DataIntegrityViolationException.class)
            .noRollback(ValidationException.class)
            .processorNonTransactional()
            .listener(rejects);
    if (validates) {
      step.processor(new ValidatingItemProcessor<>(new SaleRules(new JdbcTemplate(database))));
    }
    if (threads > 1) {
      SimpleAsyncTaskExecutor executor = new SimpleAsyncTaskExecutor();
      executor.setConcurrencyLimit(threads);
      step.taskExecutor(executor);
    }
    return step.build();
  }

  /** Several threads have no one place in the file, so such a job cannot be restarted. */
  private ItemStreamReader<Sale> reader() {
    return new SynchronizedItemStreamReaderBuilder<Sale>()
        .delegate(
            new FlatFileItemReaderBuilder<Sale>()
                .name("sales")
                .saveState(threads == 1)
                .resource(new FileSystemResource(file))
                .linesToSkip(1)
                .lineTokenizer(new DelimitedLineTokenizer())
                .fieldSetMapper(Sale::of)
                .build())
        .build();
  }

  private static ItemWriter<Sale> writer(DataSource database) {
    JdbcBatchItemWriter<Sale> writer =
        new JdbcBatchItemWriterBuilder<Sale>()
            .dataSource(database)
            .sql(Sale.INSERT)
            .itemPreparedStatementSetter(Sale::bind)
            .assertUpdates(false)
            .build();
    writer.afterPropertiesSet();
    return writer;
  }

  private static JobRepository newRepository(
      DataSource database, PlatformTransactionManager transactions) throws Exception {
    new ResourceDatabasePopulator(
            new ClassPathResource("org/springframework/batch/core/schema-drop-postgresql.sql"),
            new ClassPathResource("org/springframework/batch/core/schema-postgresql.sql"))
        .execute(database);
    JobRepositoryFactoryBean factory = new JobRepositoryFactoryBean();
    factory.setDataSource(database);
    factory.setTransactionManager(transactions);
    factory.afterPropertiesSet();
    return factory.getObject();
  }
}
