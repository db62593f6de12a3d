package io.sluice.engine.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.camunda.client.api.response.ActivatedJob;
import java.util.List;
import java.util.Map;

class VariableContractTest extends Contract {
  @OnBothTransports
  void inputsSeeEarlierOnesAndADottedTargetReplacesTheObject() {
    deploy(
        process("p")
            .startEvent()
            .serviceTask("task", job("a"))
            .zeebeInputExpression("n + 1", "first")
            .zeebeInputExpression("first * 2", "second")
            .zeebeInputExpression("second", "object.b")
            .zeebeInput("${plain} text", "object.c")
            .zeebeInputExpression("no.such.thing", "missing")
            .done());
    start("p", Map.of("n", 1, "object", Map.of("a", 1)));

    assertThat(take("a").getVariablesAsMap())
        .containsEntry("second", 4)
        .containsEntry("object", Map.of("b", 4, "c", "${plain} text"))
        .containsEntry("missing", null);
  }

  @OnBothTransports
  void outputsFilterTheResultAndADottedTargetMerges() {
    deploy(
        process("p")
            .startEvent()
            .serviceTask("task", job("a"))
            .zeebeOutputExpression("rows", "steps.load.rows")
            .zeebeOutputExpression("{status: \"success\"}", "steps.next")
            .serviceTask("after", job("b"))
            .done());
    start("p", Map.of("steps", Map.of("load", Map.of("kept", 1), "other", 2)));

    complete(take("a"), Map.of("rows", 5, "unmapped", true));

    assertThat(take("b").getVariablesAsMap())
        .isEqualTo(
            Map.of(
                "steps",
                Map.of(
                    "load",
                    Map.of("kept", 1, "rows", 5),
                    "other",
                    2,
                    "next",
                    Map.of("status", "success"))));
  }

  @OnBothTransports
  void aResultGoesToTheNearestScopeWithItsNameOrElseToTheRoot() {
    deploy(
        process("p")
            .startEvent()
            .subProcess("sub", sub -> sub.zeebeInputExpression("0", "inSub"))
            .embeddedSubProcess()
            .startEvent()
            .serviceTask("task", job("a"))
            .zeebeInputExpression("0", "inTask")
            .serviceTask("inside", job("b"))
            .subProcessDone()
            .serviceTask("outside", job("c"))
            .done());
    start("p", Map.of());

    complete(take("a"), Map.of("inTask", 1, "inSub", 2, "new", 3));

    ActivatedJob inside = take("b");
    assertThat(inside.getVariablesAsMap()).isEqualTo(Map.of("inSub", 2, "new", 3));
    complete(inside, Map.of());
    assertThat(take("c").getVariablesAsMap()).isEqualTo(Map.of("new", 3));
  }

  @OnBothTransports
  void valuesSurviveExactlyThroughFeel() {
    deploy(process("p").startEvent().zeebeOutputExpression("given", "copy").endEvent().done());
    Map<String, Object> given =
        Map.of(
            "long",
            Long.MAX_VALUE,
            "double",
            0.1,
            "text",
            "é \"quoted\" 😀 ".repeat(1_000),
            "list",
            List.of(1, List.of(true), Map.of()));

    assertThat(resultOf("p", Map.of("given", given)))
        .isEqualTo(Map.of("given", given, "copy", given));
  }

  @OnBothTransports
  void aCallPassesAllVariablesBothWaysByDefault() {
    deploy(
        process("child").startEvent().zeebeOutputExpression("n + local", "sum").endEvent().done(),
        process("p")
            .startEvent()
            .callActivity("call", call -> call.zeebeProcessIdExpression("which"))
            .zeebeInputExpression("10", "local")
            .done());

    assertThat(resultOf("p", Map.of("n", 1, "which", unique("child"))))
        .isEqualTo(Map.of("n", 1, "which", unique("child"), "sum", 11));
  }

  @OnBothTransports
  void aCallCanPassOnlyWhatIsMapped() {
    deploy(
        process("child").startEvent().serviceTask("task", job("child")).done(),
        process("p")
            .startEvent()
            .callActivity("mapped", call -> call.zeebeProcessId(unique("child")))
            .zeebePropagateAllParentVariables(false)
            .zeebePropagateAllChildVariables(false)
            .zeebeInputExpression("n", "given")
            .zeebeOutputExpression("answer", "kept")
            .callActivity("silent", call -> call.zeebeProcessId(unique("child")))
            .zeebePropagateAllChildVariables(false)
            .serviceTask("after", job("after"))
            .done());
    long parent = start("p", Map.of("n", 1));

    ActivatedJob first = take("child");
    assertThat(first.getVariablesAsMap()).isEqualTo(Map.of("given", 1));
    assertThat(first.getProcessInstanceKey()).isNotEqualTo(parent);
    complete(first, Map.of("answer", 42, "other", 0));
    complete(take("child"), Map.of("lost", 0));

    assertThat(take("after").getVariablesAsMap()).isEqualTo(Map.of("n", 1, "kept", 42));
  }
}
