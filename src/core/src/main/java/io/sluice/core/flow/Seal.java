package io.sluice.core.flow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.Digests;
import io.sluice.core.SluiceException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Base64;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts the values that a bad row has not yet had masked, with the {@link MaskSecret}. Equal
 * values get equal texts, so that a row is known when it comes again.
 */
final class Seal {
  static final String PREFIX = "sealed:";
  private static final Pattern SEALED = Pattern.compile(PREFIX + "[\\w-]{38,}");
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;

  private final SecretKeySpec key;
  private final SecretKeySpec nonceKey;

  Seal(NodeScope scope) {
    String secret =
        new MaskSecret(scope.flow().project(), scope.session()).get(scope.running().isDryRun());
    key = derived(secret, "AES");
    nonceKey = derived(secret, "HmacSHA256");
  }

  String close(String value) {
    if (SEALED.matcher(value).matches()) {
      return value;
    }
    try {
      byte[] plain = value.getBytes(UTF_8);
      Mac mac = Mac.getInstance(nonceKey.getAlgorithm());
      mac.init(nonceKey);
      byte[] nonce = Arrays.copyOf(mac.doFinal(plain), NONCE_BYTES);
      byte[] hidden = cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(plain);
      byte[] both = ByteBuffer.allocate(NONCE_BYTES + hidden.length).put(nonce).put(hidden).array();
      return PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(both);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every Java runtime has AES and HMAC", e);
    }
  }

  /** One that is not sealed, such as a steward's fix, stays as it is. */
  @Nullable String open(@Nullable String value) {
    if (value == null || !SEALED.matcher(value).matches()) {
      return value;
    }
    try {
      byte[] both = Base64.getUrlDecoder().decode(value.substring(PREFIX.length()));
      Cipher cipher = cipher(Cipher.DECRYPT_MODE, both);
      return new String(cipher.doFinal(both, NONCE_BYTES, both.length - NONCE_BYTES), UTF_8);
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw SluiceException.failed(
          "A sealed value of this row, or of one that left at the same node, was edited or made with another secret of masks. Restore the secret, or fix the value");
    }
  }

  private Cipher cipher(int mode, byte[] nonceFirst) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, key, new GCMParameterSpec(TAG_BITS, nonceFirst, 0, NONCE_BYTES));
    return cipher;
  }

  private static SecretKeySpec derived(String secret, String algorithm) {
    byte[] key = Digests.sha256().digest((algorithm + " key of " + secret).getBytes(UTF_8));
    return new SecretKeySpec(key, algorithm);
  }
}
