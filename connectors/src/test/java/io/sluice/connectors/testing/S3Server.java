package io.sluice.connectors.testing;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** SeaweedFS on loopback, with one bucket and one pair of keys. */
public final class S3Server implements AutoCloseable {
  public static final String SECRET_KEY = "secret-of-the-test-bucket";
  private static final String ACCESS_KEY = "key-of-the-test";
  private static final String BUCKET = "landing";

  private final Path folder = Machine.temporaryFolder("s3");
  private final int port = Ports.reserve();
  private final String endpoint = "http://%s:%s".formatted(Machine.LOOPBACK, port);
  private final Process process;

  public S3Server() throws IOException {
    Path program =
        Machine.program("weed", List.of(Path.of("/opt/seaweedfs/bin")))
            .orElseThrow(
                () ->
                    Machine.missing(
                        "This test needs SeaweedFS's weed on the PATH (micromamba create -p /opt/seaweedfs -c conda-forge seaweedfs)."));
    Files.writeString(
        folder.resolve("s3.json"),
        """
        {"identities": [{"name": "test", "credentials": [{"accessKey": "%s", "secretKey": "%s"}],
          "actions": ["Admin", "Read", "Write", "List"]}]}"""
            .formatted(ACCESS_KEY, SECRET_KEY));
    List<String> command =
        new ArrayList<>(List.of(program.toString(), "-logtostderr", "server", "-dir=" + folder));
    command.addAll(
        List.of(
            "-ip=" + Machine.LOOPBACK,
            "-ip.bind=" + Machine.LOOPBACK,
            "-s3.ip.bind=" + Machine.LOOPBACK));
    command.addAll(
        List.of(
            "-master.telemetry=false",
            "-master.peers=none",
            "-master.resumeState=false",
            "-master.electionTimeout=200ms",
            "-master.heartbeatInterval=50ms",
            "-master.volumeSizeLimitMB=256",
            "-volume.max=32"));
    command.addAll(List.of("-s3", "-s3.config=s3.json", "-s3.port=" + port, "-s3.port.iceberg=0"));
    command.addAll(List.of("-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"));
    Stream.of(
            "master.port",
            "master.port.grpc",
            "volume.port",
            "volume.port.grpc",
            "filer.port",
            "filer.port.grpc",
            "s3.port.grpc")
        .forEach(option -> command.add("-%s=%s".formatted(option, Ports.reserve())));
    process = Machine.start(folder, command);
    try (S3Client client = client()) {
      Machine.await(process, folder, () -> Machine.knock(port));
      Machine.await(process, folder, () -> client.createBucket(request -> request.bucket(BUCKET)));
      Machine.await(
          process,
          folder,
          () ->
              client.putObject(
                  request -> request.bucket(BUCKET).key("ready"), RequestBody.fromString("yes")));
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** The connection to a prefix, as YAML. */
  public String connection(String prefix) {
    return "{url: 's3://%s/%s', endpoint: '%s', access_key: %s, secret_key: %s}"
        .formatted(BUCKET, prefix, endpoint, ACCESS_KEY, SECRET_KEY);
  }

  public void put(String key, String text) {
    try (S3Client client = client()) {
      client.putObject(request -> request.bucket(BUCKET).key(key), RequestBody.fromString(text));
    }
  }

  public void delete(String key) {
    try (S3Client client = client()) {
      client.deleteObject(request -> request.bucket(BUCKET).key(key));
    }
  }

  private S3Client client() {
    return S3Client.builder()
        .endpointOverride(URI.create(endpoint))
        .forcePathStyle(true)
        // SeaweedFS now and then refuses an upload whose checksum follows its body.
        .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
        .region(Region.US_EAST_1)
        .defaultsMode(DefaultsMode.STANDARD)
        .credentialsProvider(
            StaticCredentialsProvider.create(AwsBasicCredentials.create(ACCESS_KEY, SECRET_KEY)))
        .build();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    Machine.delete(folder);
  }
}
