package io.sluice.app.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.connectors.testing.Slow;
import io.sluice.core.mapping.Role;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.method.HandlerMethod;

/** Every route, as every role, on a payroll whose salaries all begin with 7391. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RolesTest {
  private static final String SALARY = "7391";
  private static final String ERRORS = "/api/mappings/payroll/errors";
  private static final String FILE = "application/octet-stream";

  /** A new route gets a line here, once it is settled who may use it and what it could reveal. */
  private static final String RULES =
      """
      GET /api/attention viewer
      GET /api/mappings viewer
      GET /api/mappings/{mapping} viewer
      GET /api/mappings/{mapping}/errors viewer
      GET /api/mappings/{mapping}/errors/count viewer
      GET /api/mappings/{mapping}/errors/export viewer
      GET /api/mappings/{mapping}/errors/summary viewer
      GET /api/mappings/{mapping}/errors/{id:\\d+} viewer
      GET /api/reviews viewer
      GET /api/runs viewer
      GET /api/runs/{run} viewer
      GET /api/runs/{run}/diagram viewer
      GET /api/session viewer
      GET /login/ways anyone
      POST /api/mappings/{mapping}/errors/discard steward
      POST /api/mappings/{mapping}/errors/fix steward
      POST /api/mappings/{mapping}/errors/import steward
      POST /api/mappings/{mapping}/errors/import/preview steward
      POST /api/mappings/{mapping}/errors/undo steward
      POST /api/mappings/{mapping}/runs steward
      POST /api/runs/{run}/abort operator
      POST /api/runs/{run}/resume operator
      POST /api/runs/{run}/reviews/{step}/discard steward
      POST /api/runs/{run}/reviews/{step}/replay steward
      POST /api/runs/{run}/stop operator
      POST /api/runs/{run}/undo operator
      """;

  private Shop shop;
  private final List<String> runs = new ArrayList<>();

  @BeforeAll
  void open(@TempDir Path folder) throws Exception {
    shop = Payroll.shop(folder, "");
    runs.add(shop.run("payroll").run().id());
    shop.database.execute(
        "alter table pay add constraint modest check (salary < 7391007) not valid");
    shop.shell.write(
        "pay.csv", "id,name,Salary,grade\n8,Hal,7391008,1\n9,Ida,%sz,1\n".formatted(SALARY));
    shop.shell.write("mappings/payroll.yaml", Payroll.MAPPING + "    errors: {max: 0}\n");
    runs.add(shop.run("payroll").run().id());
    shop.shell.write(
        "mappings/payroll.yaml",
        "steps: [{name: pay, sql: \"select cast(salary || 'x' as int) from pay\"}]");
    runs.add(shop.run("payroll").run().id());
    shop.shell
        .write("mappings/payroll.yaml", Payroll.MAPPING)
        .write("notes.csv", "id,body\n1,too long\n");
    shop.run("notes");
    assertThat(
            as("admin")
                .post(
                    ERRORS + "/fix",
                    "{'rows': {'%s': 1}, 'values': {'Salary': '7391y'}}".formatted(idOf(2)))
                .status())
        .isEqualTo(200);
  }

  @AfterAll
  void close() throws IOException {
    shop.close();
  }

  @Test
  void everyRouteHasARule() {
    Map<String, String> found = new TreeMap<>();
    for (BeanDefinition bean :
        new ClassPathScanningCandidateComponentProvider(true)
            .findCandidateComponents(getClass().getPackageName())) {
      Class<?> type = ClassUtils.resolveClassName(bean.getBeanClassName(), null);
      RequestMapping base = type.getAnnotation(RequestMapping.class);
      for (Method method : type.getDeclaredMethods()) {
        RequestMapping route =
            AnnotatedElementUtils.findMergedAnnotation(method, RequestMapping.class);
        if (route != null) {
          Requires rule = method.getAnnotation(Requires.class);
          found.put(
              route.method()[0]
                  + " "
                  + (base == null ? "" : base.value()[0])
                  + String.join("", route.path()),
              rule != null
                  ? rule.value().keyword()
                  : type == LoginController.class ? "anyone" : "has no rule");
        }
      }
    }
    assertThat(found.entrySet().stream().map(route -> route.getKey() + " " + route.getValue()))
        .containsExactlyElementsOf(RULES.lines().toList());
  }

  @Test
  void aRouteWithoutARuleIsRefused() throws NoSuchMethodException {
    assertThatThrownBy(
            () ->
                new Gate(shop.project)
                    .preHandle(null, null, new HandlerMethod("a route", "length")))
        .hasMessage("No role may use this route");
  }

  @Test
  void eachRouteAdmitsItsRoleAndNoLowerOne() {
    for (String[] rule : routes("").filter(rule -> rule[1].contains("{")).toList()) {
      assertThat(new Api(shop.server.port()).get(path(rule, runs.get(0))).status()).isEqualTo(401);
      assertThat(call("outsider", rule).refusal())
          .as(rule[1])
          .isEqualTo("403 You have no role on this mapping");
      for (Role role : Role.values()) {
        boolean allowed = role.includes(Role.valueOf(rule[2].toUpperCase(Locale.ROOT)));
        assertThat(call(role.keyword(), rule).status())
            .as("%s on %s", role, rule[1])
            .isIn(allowed ? List.of(200, 400) : List.of(403));
      }
    }
    for (String body : List.of("{}", "{'mode': 'dry_run'}")) {
      assertThat(as("steward").post("/api/mappings/payroll/runs", body).refusal())
          .isEqualTo("403 This needs the role operator on 'payroll', and yours is steward");
    }
  }

  @Test
  void listsHaveOnlyTheCallersMappings() {
    for (String[] rule : routes("GET").filter(rule -> !rule[1].contains("{")).toList()) {
      Api.Answer answer = call("outsider", rule);
      assertThat(answer.status()).isEqualTo(200);
      assertThat(answer.body()).doesNotContain("payroll");
    }
    assertThat(as("outsider").get("/api/runs?limit=1").json().findValuesAsText("mapping"))
        .containsExactly("notes");
    assertThat(as("outsider").get("/api/runs?mapping=payroll").status()).isEqualTo(403);
    assertThat(as("outsider").get("/api/reviews?mapping=payroll").status()).isEqualTo(403);
    assertThat(as("steward").get("/api/session").json().get("roles").toString())
        .isEqualTo("{\"*\":\"viewer\",\"payroll\":\"steward\"}");
    assertThat(as("steward").post("/api/mappings/notes/errors/discard", "{}").status())
        .isEqualTo(403);
  }

  @Test
  void noAnswerHasAHiddenValue() {
    List<String> paths =
        new ArrayList<>(List.of(ERRORS + "?state=all", ERRORS + "/export?format=csv&state=all"));
    routes("GET").forEach(rule -> runs.forEach(run -> paths.add(path(rule, run))));
    JsonNode rows = as("admin").get(ERRORS + "?state=all").json().get("rows");
    assertThat(rows.findValuesAsText("state")).contains("rejected", "traced");
    assertThat(rows.findValuesAsText("kind"))
        .contains("type", "check", "malformed", "database", "unique");
    rows.forEach(row -> paths.add(ERRORS + "/" + row.get("id").asText()));

    // A run's id or a time could have the digits, but not after a quote, a space or a bracket.
    String quoted = "(?s).*[^\\w.-]" + SALARY + ".*";
    assertThat(
            paths.stream()
                .distinct()
                .filter(path -> as("operator").get(path).body().matches(quoted)))
        .contains(
            "/api/runs",
            "/api/runs/" + runs.get(2),
            ERRORS,
            ERRORS + "/summary",
            ERRORS + "/" + idOf(2),
            ERRORS + "/export?format=csv&state=all");
    for (String role : List.of("viewer", "steward")) {
      assertThat(paths.stream().distinct())
          .allSatisfy(
              path -> {
                Api.Answer answer = as(role).get(path);
                assertThat(answer.status()).as(path).isEqualTo(200);
                assertThat(answer.body()).as(path).doesNotMatch(quoted);
              });
    }
    assertThat(as("steward").get(ERRORS).body()).contains("Bob", "'high'");
    assertThat(as("viewer").get(ERRORS).body()).contains("'high'").doesNotContain("Bob");
  }

  @Test
  void filtersAndFixesCannotProbeAHiddenValue() {
    Api steward = as("steward");
    String refusal = "403 The column 'SALARY' is hidden from your role";
    for (String route : List.of("", "/count", "/export")) {
      assertThat(steward.get(ERRORS + route + "?where=SALARY%3D1").refusal()).isEqualTo(refusal);
    }
    String revision = steward.get(ERRORS).json().get("revision").asText();
    for (String request :
        List.of(
            "/discard {'filter': {'where': ['SALARY=1']}, 'seen': 'x'}",
            "/discard {'filter': {'where': ['SALARY=1']}, 'revision': %s}".formatted(revision),
            "/fix {'rows': {'%s': 1}, 'values': {'SALARY': '1'}}".formatted(idOf(3)),
            "/fix {'rows': {'%1$s': 1}, 'cells': {'%1$s': {'SALARY': '1'}}}".formatted(idOf(3)))) {
      String[] parts = request.split(" ", 2);
      assertThat(steward.post(ERRORS + parts[0], parts[1]).refusal()).isEqualTo(refusal);
    }

    // In the malformed row, the salary has slipped into the grade.
    String slipped = "?where=grade%3D7391004";
    assertThat(as("operator").get(ERRORS + "/count" + slipped).json().get("rows").asInt())
        .isEqualTo(1);
    assertThat(steward.get(ERRORS + "/count" + slipped).json().get("rows").asInt()).isZero();
    assertThat(steward.get(ERRORS + slipped).json().get("rows")).isEmpty();
    assertThat(
            steward
                .post(
                    ERRORS + "/fix",
                    "{'rows': {'%s': 1}, 'values': {'grade': '1'}}".formatted(idOf(4)))
                .refusal())
        .matches("403 Row \\d+ is malformed.*");
  }

  @Test
  void aStewardsSheetAndFixLeaveHiddenValuesAsTheyAre() {
    Api steward = as("steward");
    String sheet = steward.get(ERRORS + "/export?format=csv").body();
    assertThat(sheet).contains(",id,name,grade,");
    String probing = sheet.replace("sluice:source", "Salary");
    assertThat(steward.post(ERRORS + "/import/preview?name=a.csv", FILE, probing).status())
        .isEqualTo(403);

    String edited = sheet.replace(",Eve,", ",Eva,");
    Api.Answer preview = steward.post(ERRORS + "/import/preview?name=a.csv", FILE, edited);
    assertThat(preview.json().findValuesAsText("column")).containsExactly("name");
    assertThat(
            steward.post(ERRORS + "/import?name=a.csv", FILE, edited).json().get("fixed").asInt())
        .isEqualTo(1);
    JsonNode fixed =
        steward
            .post(
                ERRORS + "/fix",
                "{'rows': {'%1$s': 2}, 'cells': {'%1$s': {'grade': '2'}}}".formatted(idOf(5)))
            .json()
            .get("rows")
            .get(0);
    assertThat(fixed.get("row").toString())
        .isEqualTo("{\"id\":\"5\",\"name\":\"Eva\",\"grade\":\"2\"}");
    assertThat(fixed.get("hidden").toString()).isEqualTo("[\"Salary\"]");
    assertThat(as("admin").get(ERRORS + "/" + idOf(5)).json().at("/row/Salary").asText())
        .isEqualTo("7391005");
  }

  @Slow
  @Test
  void aRunDoesNotPassOnTheMessageOfOneThatItHasCalled() throws InterruptedException {
    shop.shell
        .write("mappings/month.yaml", "steps: [{name: audit, run: audit}]")
        .write("mappings/year.yaml", "steps: [{name: month, run: month}]");
    String run = shop.run("year").run().id();
    for (String path :
        List.of("/api/mappings/year", "/api/runs?mapping=year", "/api/runs/" + run)) {
      assertThat(as("operator").get(path).body()).contains("7391001x");
      assertThat(as("viewer").get(path).body()).contains("suspended").doesNotContain("7391001x");
    }
  }

  @Test
  void aMistypedRuleShowsNothing() {
    assertThat(as("viewer").get("/api/mappings/notes/errors").refusal())
        .startsWith("403 sluice.yaml hides 'bdoy'");
    assertThat(as("steward").get("/api/mappings/notes/errors/export").status()).isEqualTo(403);
    assertThat(as("admin").get("/api/mappings/notes/errors").status()).isEqualTo(200);
  }

  private String idOf(int employee) {
    return as("admin").get(ERRORS + "?where=id%3D" + employee).json().at("/rows/0/id").asText();
  }

  private Api as(String user) {
    return Api.signedIn(shop.server.port(), user + ":oolong");
  }

  private static Stream<String[]> routes(String method) {
    return RULES.lines().filter(line -> line.startsWith(method)).map(line -> line.split(" "));
  }

  private static String path(String[] rule, String run) {
    return rule[1]
        .replace("{mapping}", "payroll")
        .replace("{run}", run)
        .replace("{step}", "pay")
        .replaceFirst("\\{id.*", "1");
  }

  /** With a body that changes nothing. */
  private Api.Answer call(String user, String[] rule) {
    String path = path(rule, runs.get(0));
    if (rule[0].equals("GET")) {
      return as(user).get(path);
    }
    return path.contains("import")
        ? as(user).post(path, FILE, "")
        : as(user).post(path, "{'nonsense': 1}");
  }
}
