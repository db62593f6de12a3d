package io.sluice.app.console;

import io.sluice.core.errorstack.edits.ForbiddenException;
import io.sluice.core.mapping.ConsoleSettings;
import io.sluice.core.mapping.Grant;
import io.sluice.core.mapping.Role;
import io.sluice.core.project.Project;
import java.security.Principal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.springframework.security.oauth2.client.authentication.OAuth2AuthenticationToken;

/** Who has sent a request, and what they may do and see. Of several grants, the highest counts. */
record Caller(Project project, String name, List<Grant> grants) {
  static Caller of(Project project, Principal user) {
    ConsoleSettings settings = project.folder().settings().console();
    if (user instanceof OAuth2AuthenticationToken login) {
      return new Caller(
          project,
          user.getName(),
          SingleSignOn.grants(
              Objects.requireNonNull(settings.oidc()), login.getPrincipal().getAttributes()));
    }
    return new Caller(
        project,
        user.getName(),
        settings.hasLogin()
            ? Stream.ofNullable(settings.users().get(user.getName()))
                .map(ConsoleSettings.User::grant)
                .toList()
            : List.of(Grant.EVERYTHING));
  }

  Optional<Role> roleOn(String mapping) {
    return grants.stream()
        .flatMap(grant -> grant.on(mapping).stream())
        .max(Comparator.naturalOrder());
  }

  boolean sees(String mapping) {
    return roleOn(mapping).isPresent();
  }

  /** Also mappings that are gone, and have left runs. */
  boolean seesAll() {
    return sees(Grant.OTHERS);
  }

  /** Every mapping, and every column. */
  boolean seesEverything() {
    return seesAll()
        && (project.folder().settings().console().hidden().isEmpty()
            || roles().values().stream().allMatch(Role.OPERATOR::equals));
  }

  /** By the mappings that any grant names, {@link Grant#OTHERS} among them. */
  Map<String, Role> roles() {
    Map<String, Role> roles = new TreeMap<>();
    grants.forEach(
        grant ->
            grant
                .roles()
                .keySet()
                .forEach(mapping -> roles.put(mapping, roleOn(mapping).orElseThrow())));
    return roles;
  }

  /** Those of the project's that the caller has a role on. */
  List<String> mappings() {
    return project.folder().mappingNames().stream().filter(this::sees).toList();
  }

  void require(Role needed, String mapping) {
    Role role =
        roleOn(mapping)
            .orElseThrow(() -> new ForbiddenException("You have no role on this mapping"));
    if (!role.includes(needed)) {
      throw new ForbiddenException(
          "This needs the role %s on '%s', and yours is %s"
              .formatted(needed.keyword(), mapping, role.keyword()));
    }
  }

  /** Whether any mapping has columns that the caller does not see. */
  boolean missesColumns() {
    return mappings().stream().anyMatch(mapping -> !hiding(mapping, List.of()).isEmpty());
  }

  /** The rules that hide columns of a mapping, under this name or a former one, from the caller. */
  List<ConsoleSettings.Hidden> hiding(String mapping, List<String> formerNames) {
    Role role = roleOn(mapping).orElse(Role.VIEWER);
    return project.folder().settings().console().hidden().stream()
        .filter(rule -> rule.from().includes(role))
        .filter(
            rule ->
                rule.mapping().equals(Grant.OTHERS)
                    || rule.mapping().equalsIgnoreCase(mapping)
                    || formerNames.contains(rule.mapping()))
        .toList();
  }
}
