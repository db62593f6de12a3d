package io.sluice.connectors.s3;

import io.sluice.core.SluiceException.Kind;
import io.sluice.core.store.FileStore;
import io.sluice.spi.source.ServiceSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.commons.io.input.BoundedInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** The objects of a bucket, below the URL's prefix. An upload is a multipart one, left open. */
final class S3Store implements FileStore {
  private static final long PART_BYTES = 64L << 20;
  private static final int NOT_FOUND = 404;
  private static final int CHANGED = 412;
  private static final int TOO_MANY_REQUESTS = 429;
  private static final int SERVER_FAULT = 500;

  private final ServiceSettings settings;
  private final S3Client client;
  private final String bucket;
  private final String root;

  private interface Request<T> {
    T send() throws IOException;
  }

  S3Store(ServiceSettings settings, S3Client client) {
    this.settings = settings;
    this.client = client;
    String[] bucketAndPrefix = settings.url().substring("s3://".length()).split("/", 2);
    this.bucket = bucketAndPrefix[0];
    this.root = bucketAndPrefix.length == 1 ? "" : bucketAndPrefix[1];
  }

  @Override
  public void list(String folder, Consumer<Entry> each) {
    String prefix = FileStore.join(key(folder), "");
    UnaryOperator<String> pathOf = key -> FileStore.join(folder, key.substring(prefix.length()));
    send(
        "look into " + (folder.isEmpty() ? settings.url() : folder),
        () -> {
          for (ListObjectsV2Response page :
              client.listObjectsV2Paginator(
                  request -> request.bucket(bucket).prefix(prefix).delimiter("/"))) {
            page.commonPrefixes().stream()
                .map(child -> child.prefix().substring(0, child.prefix().length() - 1))
                .filter(key -> key.length() > prefix.length())
                .forEach(
                    key -> each.accept(new Entry(pathOf.apply(key), true, 0, Instant.EPOCH, "")));
            page.contents().stream()
                .filter(object -> !object.key().endsWith("/"))
                .forEach(
                    object ->
                        each.accept(
                            entry(
                                pathOf.apply(object.key()),
                                object.size(),
                                object.lastModified(),
                                object.eTag())));
          }
          return true;
        });
  }

  @Override
  public Optional<Entry> find(String path) {
    return sendUnlessGone(
        "look for " + path,
        () -> {
          HeadObjectResponse head =
              client.headObject(request -> request.bucket(bucket).key(key(path)));
          return entry(path, head.contentLength(), head.lastModified(), head.eTag());
        });
  }

  @Override
  public boolean read(Entry file, OutputStream to) {
    return sendUnlessGone(
            "read " + file.path(),
            () -> {
              try (InputStream bytes =
                  client.getObject(
                      request ->
                          request.bucket(bucket).key(key(file.path())).ifMatch(tagOf(file)))) {
                if (bytes.transferTo(to) != file.size()) {
                  throw new IOException("the answer was cut off");
                }
              }
              return true;
            })
        .isPresent();
  }

  @Override
  public void move(Entry file, String to) {
    send(
        "move " + file.path() + " to " + to,
        () -> {
          client.copyObject(
              request ->
                  request
                      .sourceBucket(bucket)
                      .sourceKey(key(file.path()))
                      .destinationBucket(bucket)
                      .destinationKey(key(to)));
          // A copy can take minutes, in which the next delivery may have taken the file's place.
          if (find(file.path()).equals(Optional.of(file))) {
            client.deleteObject(request -> request.bucket(bucket).key(key(file.path())));
          }
          return true;
        });
  }

  @Override
  public String reserve(String path) {
    return send(
        "write " + path,
        () ->
            client
                .createMultipartUpload(request -> request.bucket(bucket).key(key(path)))
                .uploadId());
  }

  @Override
  public void upload(String ticket, String path, Path content) {
    send(
        "write " + path,
        () -> {
          long size = Files.size(content);
          for (long start = 0; start == 0 || start < size; start += PART_BYTES) {
            long from = start;
            long length = Math.min(PART_BYTES, size - start);
            int number = (int) (start / PART_BYTES) + 1;
            client.uploadPart(
                request ->
                    request.bucket(bucket).key(key(path)).uploadId(ticket).partNumber(number),
                RequestBody.fromContentProvider(
                    () -> slice(content, from, length), length, "application/octet-stream"));
          }
          return true;
        });
  }

  @Override
  public boolean publish(String ticket, String path) {
    return sendUnlessGone(
            "write " + path,
            () -> {
              List<CompletedPart> parts =
                  client
                      .listPartsPaginator(
                          request -> request.bucket(bucket).key(key(path)).uploadId(ticket))
                      .parts()
                      .stream()
                      .map(
                          part ->
                              CompletedPart.builder()
                                  .partNumber(part.partNumber())
                                  .eTag(part.eTag())
                                  .build())
                      .toList();
              // Some stores list an upload that is over as one with no parts.
              if (!parts.isEmpty()) {
                client.completeMultipartUpload(
                    request ->
                        request
                            .bucket(bucket)
                            .key(key(path))
                            .uploadId(ticket)
                            .multipartUpload(all -> all.parts(parts)));
              }
              return !parts.isEmpty();
            })
        .orElse(false);
  }

  @Override
  public void withdraw(String ticket, String path) {
    sendUnlessGone(
        "remove an unfinished upload of " + path,
        () ->
            client.abortMultipartUpload(
                request -> request.bucket(bucket).key(key(path)).uploadId(ticket)));
  }

  @Override
  public boolean showsPartialFiles() {
    return false;
  }

  @Override
  public void close() {
    client.close();
  }

  private String key(String path) {
    return path.startsWith("/") ? path.substring(1) : FileStore.join(root, path);
  }

  /** A listing has milliseconds, and an object's own answer has not. */
  private static Entry entry(String path, long size, Instant modified, String tag) {
    Instant second = modified.truncatedTo(ChronoUnit.SECONDS);
    return new Entry(path, false, size, second, second + " " + tag.replace("\"", ""));
  }

  private static String tagOf(Entry file) {
    return '"' + file.version().substring(file.version().indexOf(' ') + 1) + '"';
  }

  private static InputStream slice(Path content, long from, long length) {
    try {
      InputStream bytes = Files.newInputStream(content);
      bytes.skipNBytes(from);
      return BoundedInputStream.builder().setInputStream(bytes).setMaxCount(length).get();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Empty if what it asks for is no longer there, or no longer the same. */
  private <T> Optional<T> sendUnlessGone(String action, Request<T> request) {
    return send(
        action,
        () -> {
          try {
            return Optional.of(request.send());
          } catch (S3Exception e) {
            if (e.statusCode() == NOT_FOUND || e.statusCode() == CHANGED) {
              return Optional.empty();
            }
            throw e;
          }
        });
  }

  private <T> T send(String action, Request<T> request) {
    try {
      return request.send();
    } catch (S3Exception e) {
      boolean passes = e.statusCode() >= SERVER_FAULT || e.statusCode() == TOO_MANY_REQUESTS;
      String code = e.awsErrorDetails() == null ? null : e.awsErrorDetails().errorCode();
      throw settings.fault(
          passes ? Kind.TRANSIENT : Kind.FAILED,
          "cannot %s: the store answers %d%s. Check the bucket, region and keys in sluice.yaml, and what the keys may do."
              .formatted(action, e.statusCode(), code == null ? "" : " " + code));
    } catch (SdkException | IOException e) {
      throw settings.fault(
          Kind.TRANSIENT,
          "cannot %s (%s). Check that the store is up, and its endpoint or region in sluice.yaml."
              .formatted(action, e.getMessage()));
    }
  }
}
