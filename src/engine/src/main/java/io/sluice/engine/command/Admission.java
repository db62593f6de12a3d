package io.sluice.engine.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.Status;
import java.security.MessageDigest;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Admits those who have the token: as a bearer token, or as the password of any user. */
public final class Admission {
  private final byte[] token;

  public Admission(String token) {
    this.token = token.getBytes(UTF_8);
  }

  /** Takes the {@code Authorization} header, if there is one. */
  public boolean admits(@Nullable String authorization) {
    String[] words = String.valueOf(authorization).strip().split(" +", 2);
    if (words.length < 2) {
      return false;
    }
    return words[0].equalsIgnoreCase("Bearer")
        ? isToken(words[1])
        : words[0].equalsIgnoreCase("Basic") && isToken(password(words[1]));
  }

  public static Status refusal() {
    return Status.UNAUTHENTICATED.withDescription(
        "Sluice's embedded engine wants the token in the project's .sluice/token."
            + " Send it as a bearer token, or as the password of basic authentication");
  }

  private boolean isToken(String offered) {
    return MessageDigest.isEqual(offered.getBytes(UTF_8), token);
  }

  private static String password(String credentials) {
    try {
      String pair = new String(Base64.getDecoder().decode(credentials), UTF_8);
      return pair.substring(pair.indexOf(':') + 1);
    } catch (IllegalArgumentException notBase64) {
      return "";
    }
  }
}
