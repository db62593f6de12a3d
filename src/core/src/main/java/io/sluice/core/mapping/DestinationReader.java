package io.sluice.core.mapping;

import io.sluice.core.SluiceException;
import io.sluice.core.mapping.Destination.Occasion;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Reads {@code alerts} and {@code lineage}. It quotes no secret.
 *
 * @param expand fills in environment variables
 */
record DestinationReader(Function<Value, String> expand) {
  private static final Pattern ADDRESS = Pattern.compile("[^\\s@<>,;\"]+@[\\w.-]+");
  private static final List<String> OF_MAIL = List.of("smtp", "from", "user", "password");

  List<Destination> read(Section settings) {
    List<Destination> all =
        new ArrayList<>(
            settings
                .or("alerts", alerts -> alerts.byKey(this::alert), Map.<String, Destination>of())
                .values());
    settings.find("lineage").map(this::lineage).ifPresent(all::add);
    return all;
  }

  private Destination alert(Value value) {
    Section alert =
        value.section(
            "webhook",
            "secret",
            "mail",
            "smtp",
            "from",
            "user",
            "password",
            "on",
            "mappings",
            "open_for",
            "no_success_for");
    return new Destination(
        NameReader.identifier(value.key(), "alert", value.origin()),
        alert.oneOf(List.of("webhook", "mail")).equals("mail") ? mail(alert) : webhook(alert),
        Set.copyOf(
            alert.or(
                "on",
                on -> on.each(item -> item.keyword(Occasion.class)),
                List.of(Occasion.FAILED, Occasion.REJECTED))),
        mappings(alert),
        alert.optional("open_for", DestinationReader::duration),
        alert.optional("no_success_for", DestinationReader::duration));
  }

  private Destination.Channel webhook(Section alert) {
    alert.refuse(OF_MAIL, "a webhook");
    return new Destination.Webhook(
        url(alert.required("webhook"), "https?", "https://chat.example.com/hooks/abc"),
        alert.optional("secret", this::oneLine));
  }

  private Destination.Channel mail(Section alert) {
    alert.refuse(List.of("secret"), "mail");
    if (alert.has("user") || alert.has("password")) {
      List.of("user", "password").forEach(alert::required);
    }
    return new Destination.Mail(
        url(alert.required("smtp"), "smtps?", "smtp://mail.example.com:587"),
        address(alert.required("from")),
        alert.required("mail").oneOrMore(this::address),
        alert.optional("user", expand),
        alert.optional("password", expand));
  }

  private Destination lineage(Value value) {
    Section lineage = value.section("url", "token", "namespace", "mappings");
    return new Destination(
        Destination.LINEAGE,
        new Destination.OpenLineage(
            url(
                lineage.required("url"),
                "https?",
                "http://marquez.example.com:5000/api/v1/lineage"),
            lineage.optional("token", this::oneLine),
            lineage.or("namespace", expand, "sluice")),
        Set.of(),
        mappings(lineage),
        null,
        null);
  }

  private static List<String> mappings(Section section) {
    return section.or("mappings", names -> names.oneOrMore(Value::text), List.of());
  }

  private static Duration duration(Value value) {
    return value.duration("a duration such as 26h or 3d");
  }

  private String oneLine(Value value) {
    String text = expand.apply(value).strip();
    if (!text.matches("[ -~]+")) {
      throw value.invalid("must be one line of ASCII characters.");
    }
    return text;
  }

  private String address(Value value) {
    String address = expand.apply(value).strip();
    if (!ADDRESS.matcher(address).matches()) {
      throw value.mustBe("an address such as data@example.com, or for 'mail' a list of them");
    }
    return address;
  }

  private URI url(Value value, String schemes, String example) {
    SluiceException fault =
        value.invalid("must be an address such as %s, with no login in it.".formatted(example));
    try {
      URI url = new URI(expand.apply(value).strip());
      if (url.getHost() == null
          || url.getUserInfo() != null
          || !String.valueOf(url.getScheme()).matches(schemes)) {
        throw fault;
      }
      return url;
    } catch (URISyntaxException quotesTheAddress) {
      throw fault;
    }
  }
}
