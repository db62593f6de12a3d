package io.sluice.app.console;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import io.sluice.core.mapping.ConsoleSettings.Oidc;
import io.sluice.core.mapping.Grant;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.security.config.ObjectPostProcessor;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.oauth2.client.oidc.userinfo.OidcUserRequest;
import org.springframework.security.oauth2.client.oidc.userinfo.OidcUserService;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.client.registration.ClientRegistrations;
import org.springframework.security.oauth2.client.web.OAuth2AuthorizationRequestRedirectFilter;
import org.springframework.security.oauth2.core.ClientAuthenticationMethod;
import org.springframework.security.oauth2.core.OAuth2AuthenticationException;
import org.springframework.security.oauth2.core.oidc.user.DefaultOidcUser;
import org.springframework.security.oauth2.core.oidc.user.OidcUser;
import org.springframework.security.web.context.SecurityContextHolderFilter;
import org.springframework.web.filter.OncePerRequestFilter;

/** Signs people in through an OpenID Connect provider, whose claim gives them their roles. */
final class SingleSignOn {
  /** Where the provider sends the browser back to. */
  static final String CALLBACK = "/login/oauth2/code/sluice";

  private static final Logger log = LoggerFactory.getLogger(SingleSignOn.class);
  private static final String REGISTRATION = "sluice";
  private static final String NO_ROLE = "no_role";
  private static final List<String> NAMES = List.of("preferred_username", "email", "sub");

  /** Groups are read at the login, and an open page would keep that alive for ever. */
  private static final Duration LONGEST_LOGIN = Duration.ofHours(8);

  private final Oidc provider;
  private final @Nullable String consoleUrl;
  private final Clock clock;

  SingleSignOn(Oidc provider, @Nullable String consoleUrl, Clock clock) {
    this.provider = provider;
    this.consoleUrl = consoleUrl;
    this.clock = clock;
  }

  /** Those of the groups in the claim, which is named as it is, or by a path with dots. */
  static List<Grant> grants(Oidc provider, Map<String, Object> claims) {
    Object groups = claims.get(provider.claim());
    if (groups == null) {
      groups = claims;
      for (String name : Splitter.on('.').split(provider.claim())) {
        groups = groups instanceof Map<?, ?> inner ? inner.get(name) : null;
      }
    }
    return (groups instanceof Collection<?> several ? several.stream() : Stream.ofNullable(groups))
        .flatMap(group -> Stream.ofNullable(provider.groups().get(String.valueOf(group))))
        .toList();
  }

  void addTo(HttpSecurity http, String loginPage) throws Exception {
    // Asked for at the first login, so that loads go on while the provider is down.
    Supplier<ClientRegistration> registration = Suppliers.memoize(this::discover);
    http.addFilterAfter(new Expiry(), SecurityContextHolderFilter.class)
        .oauth2Login(
            login ->
                login
                    .loginPage(loginPage)
                    .clientRegistrationRepository(
                        id -> id.equals(REGISTRATION) ? registration.get() : null)
                    .userInfoEndpoint(info -> info.oidcUserService(this::user))
                    .successHandler((request, response, user) -> response.sendRedirect("/"))
                    .failureHandler((request, response, cause) -> fail(response, cause, loginPage))
                    .withObjectPostProcessor(
                        new ObjectPostProcessor<OAuth2AuthorizationRequestRedirectFilter>() {
                          @Override
                          public <F extends OAuth2AuthorizationRequestRedirectFilter> F postProcess(
                              F filter) {
                            filter.setAuthenticationFailureHandler(
                                (request, response, cause) -> fail(response, cause, loginPage));
                            return filter;
                          }
                        }));
  }

  private ClientRegistration discover() {
    return ClientRegistrations.fromOidcIssuerLocation(provider.issuer())
        .registrationId(REGISTRATION)
        .clientId(provider.clientId())
        .clientSecret(provider.clientSecret())
        .clientAuthenticationMethod(
            provider.clientSecret() == null
                ? ClientAuthenticationMethod.NONE
                : ClientAuthenticationMethod.CLIENT_SECRET_BASIC)
        .clientSettings(ClientRegistration.ClientSettings.builder().requireProofKey(true).build())
        .scope(Stream.concat(Stream.of("openid"), provider.scopes().stream()).toList())
        .redirectUri(
            consoleUrl == null ? "{baseUrl}" + CALLBACK : consoleUrl + CALLBACK.substring(1))
        .build();
  }

  private OidcUser user(OidcUserRequest request) {
    OidcUserService service = new OidcUserService();
    // Whatever the scopes are, some providers give the groups only there.
    service.setRetrieveUserInfo(
        asked ->
            asked.getClientRegistration().getProviderDetails().getUserInfoEndpoint().getUri()
                != null);
    OidcUser user = service.loadUser(request);
    if (grants(provider, user.getClaims()).isEmpty()) {
      log.warn(
          "A user has none of console.oidc.groups in the claim '{}'. The provider sent the claims {}",
          provider.claim(),
          user.getClaims().keySet());
      throw new OAuth2AuthenticationException(NO_ROLE);
    }
    String name = NAMES.stream().filter(user::hasClaim).findFirst().orElseThrow();
    return new DefaultOidcUser(List.of(), user.getIdToken(), user.getUserInfo(), name);
  }

  private static void fail(
      HttpServletResponse response, AuthenticationException cause, String loginPage)
      throws IOException {
    if (cause instanceof OAuth2AuthenticationException refusal
        && refusal.getError().getErrorCode().equals(NO_ROLE)) {
      response.sendRedirect(loginPage + "#no-role");
      return;
    }
    log.warn(
        "Signing in through the provider failed: {}",
        String.valueOf(cause.getMessage()).replaceAll("\\p{Cntrl}", " "));
    response.sendRedirect(loginPage + "#provider-failed");
  }

  private final class Expiry extends OncePerRequestFilter {
    @Override
    protected void doFilterInternal(
        HttpServletRequest request, HttpServletResponse response, FilterChain chain)
        throws IOException, ServletException {
      Authentication login = SecurityContextHolder.getContext().getAuthentication();
      if (login != null
          && login.getPrincipal() instanceof OidcUser user
          && user.getIssuedAt().plus(LONGEST_LOGIN).isBefore(clock.instant())) {
        request.getSession().invalidate();
        SecurityContextHolder.clearContext();
      }
      chain.doFilter(request, response);
    }
  }
}
