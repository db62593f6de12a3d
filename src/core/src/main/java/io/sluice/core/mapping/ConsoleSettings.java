package io.sluice.core.mapping;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who may do what in the console, and how it is reached.
 *
 * @param users by name
 * @param hosts the host names in its address, besides those of this machine's loopback
 * @param url its address in the links of user tasks, with a slash at the end
 * @param ssl Spring Boot's {@code server.ssl} properties, without that prefix
 */
public record ConsoleSettings(
    Map<String, User> users,
    @Nullable Oidc oidc,
    List<Hidden> hidden,
    List<String> hosts,
    @Nullable String url,
    Map<String, String> ssl) {
  public static final ConsoleSettings NONE =
      new ConsoleSettings(Map.of(), null, List.of(), List.of(), null, Map.of());

  /**
   * A login.
   *
   * @param password or its bcrypt hash
   */
  public record User(String password, Grant grant) {
    @Override
    public String toString() {
      return grant.toString();
    }
  }

  /**
   * An OpenID Connect provider.
   *
   * @param clientSecret null for a public client
   * @param claim has the user's groups
   * @param groups by the claim's values
   */
  public record Oidc(
      String issuer,
      String clientId,
      @Nullable String clientSecret,
      List<String> scopes,
      String claim,
      Map<String, Grant> groups) {
    @Override
    public String toString() {
      return issuer;
    }
  }

  /**
   * Input columns whose values a role and those below it do not see.
   *
   * @param mapping or {@link Grant#OTHERS}, which here means all
   */
  public record Hidden(String mapping, Role from, List<String> columns) {}

  public ConsoleSettings {
    users = Copies.ordered(users);
    hidden = List.copyOf(hidden);
    hosts = List.copyOf(hosts);
    ssl = Copies.ordered(ssl);
  }

  public boolean hasLogin() {
    return !users.isEmpty() || oidc != null;
  }

  /** The mappings that roles are given on, or that columns are hidden in. */
  public List<String> namedMappings() {
    Stream<Grant> grants =
        Stream.concat(
            users.values().stream().map(User::grant),
            Stream.ofNullable(oidc).flatMap(provider -> provider.groups().values().stream()));
    return Stream.concat(
            grants.flatMap(grant -> grant.roles().keySet().stream()),
            hidden.stream().map(Hidden::mapping))
        .filter(name -> !name.equals(Grant.OTHERS))
        .distinct()
        .sorted()
        .toList();
  }

  /** Leaves out the passwords. */
  @Override
  public String toString() {
    return "ConsoleSettings[users=%s, hosts=%s]".formatted(users.keySet(), hosts);
  }
}
