package io.sluice.app.console;

import com.google.common.base.Ticker;
import io.sluice.app.host.Host;
import io.sluice.core.SluiceException;
import io.sluice.core.mapping.ConsoleSettings;
import io.sluice.core.project.Project;
import io.sluice.engine.AccessToken;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Clock;
import java.util.regex.Pattern;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.security.authentication.LockedException;
import org.springframework.security.authentication.ProviderManager;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.authentication.dao.DaoAuthenticationProvider;
import org.springframework.security.config.annotation.authentication.builders.AuthenticationManagerBuilder;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.crypto.factory.PasswordEncoderFactories;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.www.BasicAuthenticationFilter;
import org.springframework.security.web.header.HeaderWriterFilter;
import org.springframework.security.web.header.writers.ReferrerPolicyHeaderWriter.ReferrerPolicy;

/** The login, and the headers that keep other sites and users' text from running in the page. */
@Configuration(proxyBeanMethods = false)
class ConsoleSecurity {
  // The diagram's library positions its labels with style attributes.
  private static final String CONTENT_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline';"
          + " img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none';"
          + " frame-ancestors 'none'";
  private static final Pattern BCRYPT = Pattern.compile("\\$2[aby]\\$\\d\\d\\$[./A-Za-z0-9]{53}");
  private static final int LONGEST_PASSWORD_BYTES = 72;

  private final ConsoleSettings settings;
  private final Path stateFolder;
  private final String loginPage;
  private final Clock clock;

  ConsoleSecurity(Project project, @Value("${server.address}") InetAddress address) {
    settings = project.folder().settings().console();
    clock = project.clock();
    stateFolder = Host.stateFolder(project.folder().path());
    loginPage = settings.hasLogin() ? "/login.html" : "/token.html";
    if (!address.isLoopbackAddress() && !settings.hasLogin()) {
      throw SluiceException.invalid(
          "The console needs a login to listen on %s. Add `console: {users: {NAME: \"${PASSWORD}\"}}` to sluice.yaml, or leave out --address."
              .formatted(address.getHostAddress()));
    }
  }

  @Bean
  SecurityFilterChain consoleFilters(HttpSecurity http, UserDetailsService users) throws Exception {
    // SameOriginFilter refuses every cross-site request, so scripts need fetch no token first.
    http.csrf(AbstractHttpConfigurer::disable)
        .addFilterAfter(new SameOriginFilter(settings.hosts()), HeaderWriterFilter.class)
        .requestCache(AbstractHttpConfigurer::disable)
        .headers(
            headers ->
                headers
                    .contentSecurityPolicy(policy -> policy.policyDirectives(CONTENT_POLICY))
                    .referrerPolicy(referrer -> referrer.policy(ReferrerPolicy.SAME_ORIGIN)));
    if (settings.hasLogin()) {
      LoginLimit passwords =
          new LoginLimit(
              new ProviderManager(new DaoAuthenticationProvider(users)), Ticker.systemTicker());
      // As the parent, it leaves room for the provider's login, whose failures are not its own.
      http.getSharedObject(AuthenticationManagerBuilder.class)
          .parentAuthenticationManager(
              attempt ->
                  attempt instanceof UsernamePasswordAuthenticationToken
                      ? passwords.authenticate(attempt)
                      : null);
      if (settings.oidc() != null) {
        new SingleSignOn(settings.oidc(), settings.url(), clock).addTo(http, loginPage);
      }
    } else {
      TokenAccess token = new TokenAccess(AccessToken.of(stateFolder));
      http.authenticationManager(token).addFilterBefore(token, BasicAuthenticationFilter.class);
    }
    return http.authorizeHttpRequests(
            requests ->
                requests
                    .requestMatchers(
                        loginPage, "/logo.svg", "/css/*", "/js/login.js", LoginController.PATH)
                    .permitAll()
                    .anyRequest()
                    .authenticated())
        .formLogin(
            form ->
                form.loginPage(loginPage)
                    .loginProcessingUrl("/login")
                    .successHandler((request, response, user) -> response.sendRedirect("/"))
                    .failureHandler(
                        (request, response, cause) ->
                            response.sendRedirect(
                                loginPage
                                    + (cause instanceof LockedException ? "#paused" : "#refused"))))
        .httpBasic(basic -> basic.authenticationEntryPoint(this::refuse))
        .exceptionHandling(handling -> handling.authenticationEntryPoint(this::refuse))
        .logout(logout -> logout.logoutSuccessUrl(loginPage))
        .build();
  }

  private void refuse(
      HttpServletRequest request, HttpServletResponse response, AuthenticationException cause)
      throws IOException {
    if (cause instanceof LockedException) {
      response.setHeader(HttpHeaders.RETRY_AFTER, Long.toString(LoginLimit.PAUSE.toSeconds()));
      Faults.write(response, HttpStatus.TOO_MANY_REQUESTS, String.valueOf(cause.getMessage()));
    } else if (request.getRequestURI().equals("/")) {
      response.sendRedirect(loginPage);
    } else {
      Faults.write(
          response,
          HttpStatus.UNAUTHORIZED,
          settings.hasLogin()
              ? "Sign in, or send a name and password with HTTP Basic"
              : "Open the link that `sluice serve` printed, or send the token in .sluice/token as a bearer token");
    }
  }

  @Bean
  UserDetailsService consoleUsers() {
    InMemoryUserDetailsManager users = new InMemoryUserDetailsManager();
    settings
        .users()
        .forEach(
            (name, user) -> {
              if (users.userExists(name)) {
                throw SluiceException.invalid(
                    "sluice.yaml: the console has the user '%s' twice. Names ignore letter case."
                        .formatted(name));
              }
              users.createUser(
                  User.withUsername(name).password(hash(name, user.password())).build());
            });
    return users;
  }

  private static String hash(String user, String password) {
    if (BCRYPT.matcher(password).matches()) {
      return "{bcrypt}" + password;
    }
    if (password.getBytes(StandardCharsets.UTF_8).length > LONGEST_PASSWORD_BYTES) {
      throw SluiceException.invalid(
          "sluice.yaml: the password of the console's user '%s' is longer than %d bytes."
              .formatted(user, LONGEST_PASSWORD_BYTES));
    }
    return PasswordEncoderFactories.createDelegatingPasswordEncoder().encode(password);
  }
}
