package io.sluice.engine.contract;

import static io.grpc.Status.Code.ALREADY_EXISTS;
import static io.grpc.Status.Code.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;

import io.camunda.client.api.response.ActivatedJob;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;

class EventContractTest extends Contract {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  private void publish(String key, Duration timeToLive, int n) {
    publish(key, timeToLive, n, UUID.randomUUID().toString());
  }

  private void publish(String key, Duration timeToLive, int n, String id) {
    client
        .newPublishMessageCommand()
        .messageName(unique("m"))
        .correlationKey(key)
        .messageId(id)
        .timeToLive(timeToLive)
        .variable("n", n)
        .execute();
  }

  private void deployMessageStart(String type) {
    deploy(process("p").startEvent().message(unique("m")).serviceTask("task", job(type)).done());
  }

  @OnBothTransports
  void aCorrelationKeyHasOneInstanceAndABufferedMessageStartsTheLatestVersionAfterIt() {
    deployMessageStart("old");
    publish("k", Duration.ZERO, 1);
    publish("k", Duration.ZERO, 2);
    publish("k", MINUTE, 3);
    ActivatedJob first = take("old");
    assertThat(first.getVariable("n")).isEqualTo(1);
    assertNoJob("old");
    deployMessageStart("new");

    complete(first, Map.of());

    ActivatedJob second = take("new");
    assertThat(second.getVariable("n")).isEqualTo(3);
    complete(second, Map.of());
    assertNoJob("new");
  }

  @OnBothTransports
  void anEmptyKeyStartsAnInstanceEachTimeButNotBeforeDeployment() {
    publish("", MINUTE, 0);
    deployMessageStart("a");
    assertNoJob("a");

    publish("", MINUTE, 1);
    publish("", MINUTE, 2);

    assertThat(take("a").getProcessInstanceKey()).isNotEqualTo(take("a").getProcessInstanceKey());
  }

  @OnBothTransports
  void aMessageIdIsRefusedOnlyWhileTheFirstCopyIsBuffered() {
    publish("k", Duration.ZERO, 1, "id");
    publish("k", MINUTE, 1, "id");

    assertRefused(ALREADY_EXISTS, () -> publish("k", MINUTE, 1, "id"));
  }

  @OnBothTransports
  void aMessageReachesItsKeyWhetherItComesEarlyOrLateAndOnlyOnce() {
    deploy(
        process("p")
            .startEvent()
            .intermediateCatchEvent("early")
            .message(m -> m.name(unique("m")).zeebeCorrelationKeyExpression("run"))
            .serviceTask("a", job("a"))
            .receiveTask("late")
            .message(m -> m.name(unique("m")).zeebeCorrelationKeyExpression("run"))
            .serviceTask("b", job("b"))
            .done());
    publish("7", MINUTE, 1);
    start("p", Map.of("run", 7));
    ActivatedJob a = take("a");
    assertThat(a.getVariable("n")).isEqualTo(1);
    complete(a, Map.of());
    publish("8", MINUTE, 2);
    assertNoJob("b");

    publish("7", MINUTE, 3);

    assertThat(take("b").getVariable("n")).isEqualTo(3);
  }

  @OnBothTransports
  void aMessageBoundaryThatDoesNotInterruptFiresEachTime() {
    deploy(
        process("p")
            .startEvent()
            .serviceTask("task", job("task"))
            .boundaryEvent("note", event -> event.cancelActivity(false))
            .message(m -> m.name(unique("m")).zeebeCorrelationKeyExpression("\"k\""))
            .serviceTask("noted", job("noted"))
            .done());
    start("p", Map.of());
    ActivatedJob task = take("task");

    for (int n = 1; n <= 2; n++) {
      publish("k", MINUTE, n);
      ActivatedJob noted = take("noted");
      assertThat(noted.getVariable("n")).isEqualTo(n);
      complete(noted, Map.of());
    }

    complete(task, Map.of());
    assertRefused(
        NOT_FOUND, () -> client.newCancelInstanceCommand(task.getProcessInstanceKey()).execute());
  }

  @OnBothTransports
  void aTimerBoundaryCancelsItsJobAndACatchEventWaits() {
    deploy(
        process("p")
            .startEvent()
            .serviceTask("slow", job("slow"))
            .boundaryEvent("late", event -> event.timerWithDuration("PT0.1S"))
            .intermediateCatchEvent("pause", event -> event.timerWithDurationExpression("pause"))
            .serviceTask("after", job("after"))
            .done());
    start("p", Map.of("pause", "PT0.1S"));
    take("after");
    assertNoJob("slow");

    start("p", Map.of("pause", "PT1H"));
    assertThat(poll("after", MINUTE, Duration.ofMillis(300))).isEmpty();
  }

  @OnBothTransports
  void eachFiringOfACycleStartsAnInstance() {
    deploy(process("p").startEvent().timerWithCycle("R2/PT0.1S").serviceTask("a", job("a")).done());

    assertThat(take("a").getProcessInstanceKey()).isNotEqualTo(take("a").getProcessInstanceKey());
    assertThat(poll("a", MINUTE, Duration.ofMillis(300))).isEmpty();
  }

  @OnBothTransports
  void aNewVersionReplacesACronTimer() {
    deploy(
        process("p").startEvent().timerWithCycle("* * * * * *").serviceTask("a", job("a")).done());
    try {
      take("a");
    } finally {
      deploy(process("p").startEvent().endEvent().done());
    }
    // Some may have fired just before the new version arrived.
    int before = 0;
    while (!poll("a", MINUTE, Duration.ofMillis(1_200)).isEmpty()) {
      assertThat(++before).isLessThan(5);
    }
  }
}
