package io.sluice.workers.alerts;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.sluice.core.Json;
import io.sluice.core.mapping.Destination;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * One body for every receiver: Slack shows {@code text}, Teams the Adaptive Card in {@code
 * attachments}, and programs read the rest.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
record WebhookMessage(
    String id,
    String event,
    String mapping,
    @Nullable String run,
    Map<String, Long> counts,
    String url,
    String text,
    boolean mrkdwn,
    String type,
    @Nullable List<Attachment> attachments) {
  record Attachment(String contentType, Card content) {}

  record Card(String type, String version, List<Block> body, List<Action> actions) {}

  record Block(String type, List<Run> inlines) {}

  /** Unlike a TextBlock, it reads no Markdown. */
  record Run(String type, String text, String weight) {}

  record Action(String type, String title, String url) {}

  static void send(Destination.Webhook webhook, String id, Alert alert, String link)
      throws Undelivered {
    String text = String.join("\n", alert.title(), String.join("\n", alert.lines()), link);
    // Slack has attachments of its own, which mean something else.
    boolean isSlack = webhook.url().getHost().startsWith("hooks.slack");
    String body =
        Json.write(
            new WebhookMessage(
                id,
                alert.event(),
                alert.mapping(),
                alert.run(),
                alert.counts(),
                link,
                text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"),
                false,
                "message",
                isSlack ? null : List.of(card(alert, link))));
    String secret = webhook.secret();
    HttpPost.send(
        webhook.url(),
        id,
        secret == null ? Map.of() : Map.of("Sluice-Signature", "sha256=" + signature(secret, body)),
        body);
  }

  private static Attachment card(Alert alert, String link) {
    List<Block> blocks =
        Stream.concat(
                Stream.of(block(alert.title(), "bolder")),
                alert.lines().stream().map(line -> block(line, "default")))
            .toList();
    return new Attachment(
        "application/vnd.microsoft.card.adaptive",
        new Card(
            "AdaptiveCard",
            "1.2",
            blocks,
            List.of(new Action("Action.OpenUrl", "Open in Sluice", link))));
  }

  private static Block block(String text, String weight) {
    return new Block("RichTextBlock", List.of(new Run("TextRun", text, weight)));
  }

  private static String signature(String secret, String body) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(secret.getBytes(StandardCharsets.UTF_8), mac.getAlgorithm()));
      return HexFormat.of().formatHex(mac.doFinal(body.getBytes(StandardCharsets.UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
