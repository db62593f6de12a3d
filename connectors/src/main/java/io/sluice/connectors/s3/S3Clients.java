package io.sluice.connectors.s3;

import io.sluice.core.SluiceException;
import io.sluice.spi.source.ServiceSettings;
import java.net.URI;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/**
 * Makes a client from {@code sluice.yaml} alone. Credentials, region and defaults mode are always
 * stated, because the library would look for each in profiles and at the metadata address.
 */
final class S3Clients {
  private S3Clients() {}

  static S3Client of(ServiceSettings settings) {
    S3ClientBuilder client =
        S3Client.builder()
            .credentialsProvider(StaticCredentialsProvider.create(credentials(settings)))
            .region(
                Region.of(
                    settings.find("region").filter(name -> !name.isBlank()).orElse("us-east-1")))
            .defaultsMode(DefaultsMode.STANDARD)
            .overrideConfiguration(
                overrides -> overrides.defaultProfileFile(ProfileFile.aggregator().build()))
            // Many other stores lack the newer checksums.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .httpClientBuilder(
                UrlConnectionHttpClient.builder()
                    .connectionTimeout(settings.timeout())
                    .socketTimeout(settings.timeout()));
    settings
        .find("endpoint")
        .ifPresent(url -> client.endpointOverride(URI.create(url)).forcePathStyle(true));
    return client.build();
  }

  private static AwsCredentials credentials(ServiceSettings settings) {
    String id = settings.get("access_key").strip();
    String secret = settings.get("secret_key").strip();
    if (id.isEmpty() || secret.isEmpty()) {
      throw settings.fault(
          SluiceException.Kind.FAILED, "'access_key' or 'secret_key' is empty. Give both.");
    }
    String token = settings.find("session_token").orElse("").strip();
    return token.isEmpty()
        ? AwsBasicCredentials.create(id, secret)
        : AwsSessionCredentials.create(id, secret, token);
  }
}
