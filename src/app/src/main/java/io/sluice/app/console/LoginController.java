package io.sluice.app.console;

import io.sluice.core.mapping.ConsoleSettings;
import io.sluice.core.project.Project;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Tells the login page, before anyone has signed in, what to offer. */
@RestController
class LoginController {
  static final String PATH = "/login/ways";

  private final ConsoleSettings settings;

  record LoginWays(boolean password, boolean provider) {}

  LoginController(Project project) {
    this.settings = project.folder().settings().console();
  }

  @GetMapping(PATH)
  LoginWays ways() {
    return new LoginWays(!settings.users().isEmpty(), settings.oidc() != null);
  }
}
