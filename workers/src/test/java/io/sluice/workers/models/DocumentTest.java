package io.sluice.workers.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.camunda.client.api.response.DocumentReferenceResponse;
import io.sluice.core.Digests;
import io.sluice.core.errorstack.edits.ErrorReader;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.errorstack.edits.Selection;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunResult;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A Camunda document as a step's source. */
class DocumentTest extends ModelCase {
  private static final String MAPPING =
      "steps: [{name: s, source: {document: upload%s}, target: t}]";

  @Test
  void eachDocumentIsReadByItsNameAndItsRowsKeepNameAndLine() {
    project.mapping("formats", MAPPING.formatted(", null_text: none"));
    project.serve();
    List<DocumentReferenceResponse> documents =
        List.of(
            upload("../März.csv", "n\n1\n77\n"),
            upload("b.jsonl", "{\"n\": 2}\n{\"n\": \"none\"}\n"));

    JsonNode ended = finish(start("formats", Map.of("upload", documents)));

    assertThat(ended.at("/steps/s/inserted").asInt()).isEqualTo(2);
    assertThat(
            new ErrorReader(project.project())
                .page(project.project().folder().mapping("formats"), Selection.OPEN, 0, 10)
                .rows())
        .extracting(ErrorRow::source)
        .containsExactly("../März.csv:3", "b.jsonl:2");
    assertThat(copiesOf(ended.get("runId").asText())).isEmpty();
    assertThat(
            project
                .run("formats", RunOptions.DEFAULT.withMode(RunRequest.Mode.REPLAY))
                .step("s")
                .counts()
                .of(Count.RECYCLED))
        .isEqualTo(2);
  }

  @Test
  void aDocumentLargerThanAMessageLoadsAfterARestart() {
    project.mapping(
        "large",
        "steps: [{name: gate, sql: select * from gate, on_failure: suspend}, {name: s, source: {document: upload}, target: t}]");
    String content =
        IntStream.range(0, 10)
            .mapToObj(n -> n + "," + "x".repeat(900_000) + "\n")
            .collect(Collectors.joining("", "n,filler\n", ""));
    project.run("large", with(upload("large.csv", content)));
    project.endProcess();
    execute("create table gate (n int)");

    assertThat(project.resume("large").step("s").counts().of(Count.INSERTED)).isEqualTo(10);
  }

  @Test
  void aDocumentThatIsGoneFailsItsStep() {
    project.mapping("gone", MAPPING.formatted(""));
    DocumentReferenceResponse document = upload("a.csv", "n\n1\n");
    project.client().newDeleteDocumentCommand(document).execute();

    assertThat(project.run("gone", with(document)).step("s").message())
        .contains("no document a.csv", "expired", "Upload it again");
  }

  @Test
  void aDocumentThatIsCutOffLoadsNothing() {
    project.mapping("cut", MAPPING.formatted(""));
    String reference = with(upload("a.csv", "n\n1\n")).params().get("upload");

    RunResult result =
        project.run(
            "cut",
            RunOptions.DEFAULT.withParam("upload", reference.replace("\"size\":4", "\"size\":6")));

    assertThat(result.run().message()).contains("a.csv did not arrive whole");
    assertThat(project.sluice().abort("cut").committedRows()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                                                                       | which is not set
          prices.csv                                                   | it is not JSON
          [{"name": "a.csv"}]                                          | no valid documentId
          {"documentId": "a/b", "metadata": {"fileName": "a.csv"}}     | no valid documentId
          {"documentId": "a"}                                          | no valid metadata.fileName
          {"camunda.document.type": "external", "documentId": "a"}     | not in one of Camunda's stores
          """)
  void aWrongReferenceStartsNothing(String reference, String says) {
    project.mapping("wrong", MAPPING.formatted(""));
    RunOptions options =
        reference == null ? RunOptions.DEFAULT : RunOptions.DEFAULT.withParam("upload", reference);

    assertThatThrownBy(() -> project.run("wrong", options))
        .hasMessageContainingAll("'upload'", says);
  }

  @Test
  void anOptionalUploadIsSkipped() {
    project.mapping("optional", MAPPING.formatted(", if_missing: skip"));

    assertThat(project.run("optional").step("s").status()).isEqualTo(Status.SKIPPED);
  }

  private DocumentReferenceResponse upload(String fileName, String content) {
    return project
        .client()
        .newCreateDocumentCommand()
        .content(content)
        .fileName(fileName)
        .execute();
  }

  private RunOptions with(DocumentReferenceResponse document) {
    return RunOptions.DEFAULT.withParam(
        "upload", project.client().getConfiguration().getJsonMapper().toJson(document));
  }

  private static String[] copiesOf(String runId) {
    return new File(System.getProperty("java.io.tmpdir"))
        .list((folder, name) -> name.contains(Digests.shortHash(runId, 12)));
  }
}
