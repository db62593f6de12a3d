package io.sluice.app.console;

import com.google.common.net.InetAddresses;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Locale;
import org.springframework.http.HttpStatus;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Refuses what another site has a browser send: requests from its pages, and requests to a name
 * that it has pointed at this machine. A script sends neither header that gives those away, and
 * passes.
 */
final class SameOriginFilter extends OncePerRequestFilter {
  private final List<String> hosts;

  SameOriginFilter(List<String> hosts) {
    this.hosts = hosts;
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (!isOwnHost(request)) {
      Faults.write(
          response,
          HttpStatus.FORBIDDEN,
          "This is not a name of the console. If it should be, add '%s' to console.hosts in sluice.yaml"
              .formatted(request.getServerName()));
    } else if (isCrossSite(request) && !opensPage(request)) {
      Faults.write(response, HttpStatus.FORBIDDEN, "The console refuses requests from other sites");
    } else {
      chain.doFilter(request, response);
    }
  }

  private boolean isOwnHost(HttpServletRequest request) {
    String host = request.getServerName().toLowerCase(Locale.ROOT);
    if (host.equals("localhost") || hosts.contains(host)) {
      return true;
    }
    if (!InetAddresses.isUriInetAddress(host)) {
      return false;
    }
    InetAddress address = InetAddresses.forUriString(host);
    return address.isLoopbackAddress()
        || address.isAnyLocalAddress()
        || address.equals(InetAddresses.forString(request.getLocalAddr()));
  }

  /** Browsers send Sec-Fetch-Site only to loopback and over HTTPS, but Origin with every write. */
  private static boolean isCrossSite(HttpServletRequest request) {
    String site = request.getHeader("Sec-Fetch-Site");
    if (site != null) {
      return !site.equals("same-origin") && !site.equals("none");
    }
    String origin = request.getHeader("Origin");
    String host = request.getHeader("Host");
    return origin != null
        && !origin.equalsIgnoreCase("http://" + host)
        && !origin.equalsIgnoreCase("https://" + host);
  }

  /**
   * A link from elsewhere may lead to the page, which holds no data. The provider's link has a
   * state that only it knows.
   */
  private static boolean opensPage(HttpServletRequest request) {
    return request.getMethod().equals("GET")
        && List.of("/", "/login.html", "/token.html", SingleSignOn.CALLBACK)
            .contains(request.getRequestURI());
  }
}
