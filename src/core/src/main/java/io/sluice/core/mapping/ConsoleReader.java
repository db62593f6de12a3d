package io.sluice.core.mapping;

import io.sluice.core.mapping.ConsoleSettings.Hidden;
import io.sluice.core.mapping.ConsoleSettings.Oidc;
import io.sluice.core.mapping.ConsoleSettings.User;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Reads {@code console} in {@code sluice.yaml}. It quotes no secret.
 *
 * @param expand fills in environment variables
 */
record ConsoleReader(Function<Value, String> expand) {
  private static final Pattern HOST = Pattern.compile("[\\w.-]+|\\[[\\p{XDigit}:.]+]");
  private static final Pattern ISSUER =
      Pattern.compile(
          "(https://[\\w.:\\[\\]-]+|http://(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?)(/[^?#\\s]*)?");

  ConsoleSettings read(Value value) {
    Section console = value.section("users", "oidc", "hidden", "hosts", "url", "ssl");
    ConsoleSettings settings =
        new ConsoleSettings(
            console.or("users", users -> users.byKey(this::user), Map.of()),
            console.optional("oidc", this::provider),
            console.or("hidden", ConsoleReader::hidden, List.of()),
            console.or("hosts", hosts -> hosts.each(this::host), List.of()),
            console.optional("url", this::url),
            console.or("ssl", ssl -> ssl.byKey(this::property), Map.of()));
    if (!settings.hidden().isEmpty() && !settings.hasLogin()) {
      throw console
          .required("hidden")
          .invalid("hides nothing from whoever has the token. Add 'users' with roles, or 'oidc'.");
    }
    return settings;
  }

  private User user(Value value) {
    if (!value.isMap()) {
      return new User(password(value), Grant.EVERYTHING);
    }
    Section user = value.section("password", "role");
    return new User(password(user.required("password")), grant(user.required("role")));
  }

  private static Grant grant(Value value) {
    return new Grant(
        value.isMap()
            ? value.byKey(role -> role.keyword(Role.class))
            : Map.of(Grant.OTHERS, value.keyword(Role.class)));
  }

  private Oidc provider(Value value) {
    Section oidc =
        value.section("issuer", "client_id", "client_secret", "scopes", "claim", "groups");
    String issuer = expand.apply(oidc.required("issuer")).strip();
    if (!ISSUER.matcher(issuer).matches()) {
      throw oidc.required("issuer")
          .invalid(
              "must be the provider's address, which starts with https:// unless it is this machine.");
    }
    return new Oidc(
        issuer,
        expand.apply(oidc.required("client_id")),
        oidc.optional("client_secret", expand),
        oidc.or("scopes", scopes -> scopes.each(Value::text), List.of("profile", "email")),
        oidc.or("claim", Value::text, "groups"),
        oidc.required("groups").byKey(ConsoleReader::grant));
  }

  private static List<Hidden> hidden(Value value) {
    List<Hidden> hidden = new ArrayList<>();
    value
        .entries()
        .forEach(
            (mapping, roles) -> {
              Section from = roles.section(Role.VIEWER.keyword(), Role.STEWARD.keyword());
              for (Role role : Role.values()) {
                from.find(role.keyword())
                    .map(columns -> new Hidden(mapping, role, columns.oneOrMore(Value::text)))
                    .ifPresent(hidden::add);
              }
            });
    return hidden;
  }

  private String property(Value value) {
    return String.join(",", value.each(expand));
  }

  private String url(Value value) {
    String url = expand.apply(value).strip();
    if (!url.matches("https?://[\\w.:\\[\\]-]+(/[\\w./~%-]*)?")) {
      throw value.invalid(
          "must be the console's address, such as https://sluice.example.com/, with no login or query.");
    }
    return url.endsWith("/") ? url : url + "/";
  }

  private String password(Value value) {
    String password = value.isNull() ? "" : expand.apply(value);
    if (password.isBlank()) {
      throw value.invalid(
          "has no password. Give one, best as \"${VARIABLE}\" or as a bcrypt hash.");
    }
    return password;
  }

  private String host(Value value) {
    String host = expand.apply(value).strip().toLowerCase(Locale.ROOT);
    if (!HOST.matcher(host).matches()) {
      throw value.invalid(
          "must be a host's name, such as sluice.example.com, with no scheme or port.");
    }
    return host;
  }
}
