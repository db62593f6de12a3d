package io.sluice.app.console;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.Striped;
import io.sluice.core.Digests;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.locks.Lock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authentication.LockedException;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.web.authentication.WebAuthenticationDetails;

/** Stops checking passwords for a name or an address that has failed too often. */
final class LoginLimit implements AuthenticationManager {
  /** Failures are forgotten this long after the last that counted. */
  static final Duration PAUSE = Duration.ofMinutes(5);

  private static final Logger log = LoggerFactory.getLogger(LoginLimit.class);
  private static final int FOR_A_NAME = 5;

  /** Higher, because a proxy gives all its users one address. */
  private static final int FOR_AN_ADDRESS = 50;

  private static final int MOST_REMEMBERED = 100_000;

  private final AuthenticationManager passwords;
  private final Cache<String, Integer> failures;
  private final Striped<Lock> turns = Striped.lock(64);

  LoginLimit(AuthenticationManager passwords, Ticker time) {
    this.passwords = passwords;
    this.failures =
        CacheBuilder.newBuilder()
            .ticker(time)
            .expireAfterWrite(PAUSE)
            .maximumSize(MOST_REMEMBERED)
            .build();
  }

  @Override
  public Authentication authenticate(Authentication attempt) {
    String name = Digests.shortHash(attempt.getName().toLowerCase(Locale.ROOT), 32);
    String address = ((WebAuthenticationDetails) attempt.getDetails()).getRemoteAddress();
    // One try at a time for a name, so that tries side by side do not all pass the count.
    Lock turn = turns.get(name);
    turn.lock();
    try {
      if (failuresOf(name) >= FOR_A_NAME || failuresOf(address) >= FOR_AN_ADDRESS) {
        throw new LockedException(
            "Too many failed logins. Try again in %d minutes".formatted(PAUSE.toMinutes()));
      }
      return checked(attempt, name, address);
    } finally {
      turn.unlock();
    }
  }

  private Authentication checked(Authentication attempt, String name, String address) {
    try {
      return passwords.authenticate(attempt);
    } catch (AuthenticationException wrong) {
      List.of(name, address).forEach(key -> failures.asMap().merge(key, 1, Integer::sum));
      // Not the name: people type their password there.
      log.warn("A login to the console from {} failed", address);
      throw wrong;
    }
  }

  private int failuresOf(String key) {
    return Objects.requireNonNullElse(failures.getIfPresent(key), 0);
  }
}
