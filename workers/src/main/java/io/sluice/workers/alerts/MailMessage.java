package io.sluice.workers.alerts;

import io.sluice.core.mapping.Destination;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.MimeMessage;
import java.util.Map;
import java.util.Properties;
import java.util.Set;

/**
 * An alert as plain text. Its Message-ID is the same in every try, so that mail programs drop a
 * repeat.
 */
final class MailMessage extends MimeMessage {
  private static final Set<String> THIS_MACHINE = Set.of("localhost", "127.0.0.1", "[::1]");

  private final String id;

  private MailMessage(Session session, String id) {
    super(session);
    this.id = id;
  }

  static void send(Destination.Mail mail, String id, Alert alert, String link) throws Undelivered {
    Session session = Session.getInstance(settings(mail));
    try (Transport transport = session.getTransport("smtp")) {
      MailMessage message =
          new MailMessage(session, "<%s@%s>".formatted(id, mail.from().replaceFirst(".*@", "")));
      message.setFrom(mail.from());
      message.setRecipients(Message.RecipientType.TO, String.join(",", mail.to()));
      message.setSubject("Sluice: " + alert.title(), "UTF-8");
      message.setHeader("Auto-Submitted", "auto-generated");
      message.setText(String.join("\n", alert.lines()) + "\n\n" + link + "\n", "UTF-8");
      message.saveChanges();
      transport.connect(mail.user(), mail.password());
      transport.sendMessage(message, message.getAllRecipients());
    } catch (AuthenticationFailedException e) {
      throw new Undelivered("the mail server refuses the user or the password", false);
    } catch (MessagingException e) {
      throw new Undelivered(
          "the mail server did not take it: "
              + String.valueOf(e.getMessage()).lines().findFirst().orElse(""),
          false);
    }
  }

  @Override
  protected void updateMessageID() throws MessagingException {
    setHeader("Message-ID", id);
  }

  /** A password leaves this machine only under TLS. */
  private static Properties settings(Destination.Mail mail) {
    boolean isTls = mail.server().getScheme().equals("smtps");
    boolean logsIn = mail.user() != null;
    int port =
        mail.server().getPort() > 0 ? mail.server().getPort() : isTls ? 465 : logsIn ? 587 : 25;
    boolean startsTls = !isTls && !THIS_MACHINE.contains(mail.server().getHost());
    Properties settings = new Properties();
    Map.<String, Object>of(
            "host",
            mail.server().getHost(),
            "port",
            port,
            "auth",
            logsIn,
            "ssl.enable",
            isTls,
            "starttls.enable",
            startsTls,
            "starttls.required",
            startsTls && logsIn,
            "connectiontimeout",
            HttpPost.PATIENCE.toMillis(),
            "timeout",
            HttpPost.PATIENCE.toMillis())
        .forEach((name, value) -> settings.setProperty("mail.smtp." + name, value.toString()));
    return settings;
  }
}
