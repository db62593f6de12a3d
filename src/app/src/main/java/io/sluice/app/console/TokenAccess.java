package io.sluice.app.console;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.List;
import org.springframework.http.HttpHeaders;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.security.web.context.HttpSessionSecurityContextRepository;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Where there is no login, admits whoever has the project's token, as the user who started the
 * server. The token may be a password, a bearer token, or in the link to the first page.
 */
final class TokenAccess extends OncePerRequestFilter implements AuthenticationManager {
  private static final String BEARER = "Bearer ";

  private final byte[] token;

  TokenAccess(String token) {
    this.token = token.getBytes(StandardCharsets.UTF_8);
  }

  @Override
  public Authentication authenticate(Authentication attempt) {
    if (!isToken(String.valueOf(attempt.getCredentials()))) {
      throw new BadCredentialsException("This is not the token");
    }
    return owner().getAuthentication();
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    String inLink = request.getRequestURI().equals("/") ? request.getParameter("token") : null;
    if (inLink != null && isToken(inLink)) {
      // A new id, in case someone else chose the session's.
      request.getSession();
      request.changeSessionId();
      new HttpSessionSecurityContextRepository().saveContext(owner(), request, response);
      // The token leaves the address bar.
      response.sendRedirect("/");
      return;
    }
    String header = request.getHeader(HttpHeaders.AUTHORIZATION);
    if (header != null
        && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
        && isToken(header.substring(BEARER.length()))) {
      SecurityContextHolder.setContext(owner());
    }
    chain.doFilter(request, response);
  }

  private boolean isToken(String text) {
    return MessageDigest.isEqual(token, text.strip().getBytes(StandardCharsets.UTF_8));
  }

  private static SecurityContext owner() {
    return new SecurityContextImpl(
        UsernamePasswordAuthenticationToken.authenticated(
            System.getProperty("user.name"), null, List.of()));
  }
}
