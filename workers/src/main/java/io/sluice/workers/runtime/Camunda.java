package io.sluice.workers.runtime;

import io.camunda.client.CamundaClient;
import io.camunda.client.impl.CamundaClientBuilderImpl;
import io.camunda.client.impl.CamundaClientImpl;
import io.camunda.client.spring.configuration.CamundaAutoConfiguration;
import io.camunda.client.spring.properties.CamundaClientPropertiesPostProcessor;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.MetadataUtils;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.sluice.api.PublicApi;
import io.sluice.core.SluiceException;
import io.sluice.core.mapping.ProjectSettings;
import io.sluice.workers.gateway.Gateway;
import java.net.URI;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.boot.logging.DeferredLogs;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.MapPropertySource;

/** A Camunda client for a program that is not a Spring application. Close it when done. */
@PublicApi
public final class Camunda implements AutoCloseable {
  /** The first call waits while the engine boots. */
  private static final Duration BOOT = Duration.ofSeconds(90);

  private final CamundaClient client;
  private final Runnable closing;

  private Camunda(CamundaClient client, Runnable closing) {
    this.client = client;
    this.closing = closing;
  }

  /**
   * For the embedded engine, over gRPC where a call has the choice. No environment variable can
   * point it elsewhere.
   */
  public static Camunda embedded(URI grpcAddress, URI restAddress, String token) {
    // Not as credentials, of which the client warns without TLS, even on loopback.
    String bearer = "Bearer " + token;
    Metadata headers = new Metadata();
    headers.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), bearer);
    CamundaClientBuilderImpl settings = new CamundaClientBuilderImpl();
    settings
        .applyEnvironmentVariableOverrides(false)
        .preferRestOverGrpc(false)
        .grpcAddress(grpcAddress)
        .restAddress(restAddress)
        .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers))
        .defaultRequestTimeout(BOOT);
    // gRPC's shared threads outlive their last channel, and hold a command's exit up for 0.3 s.
    EventLoopGroup network =
        new NioEventLoopGroup(1, new DefaultThreadFactory("sluice-client", true));
    ManagedChannel channel =
        NettyChannelBuilder.forAddress(grpcAddress.getHost(), grpcAddress.getPort())
            .eventLoopGroup(network)
            .channelType(NioSocketChannel.class)
            .usePlaintext()
            .maxInboundMessageSize(settings.getMaxMessageSize())
            .maxInboundMetadataSize(settings.getMaxMetadataSize())
            .build();
    // The first connection takes a while, and can be made while the client is.
    channel.getState(/* requestConnection= */ true);
    CamundaClient client =
        new CamundaClientImpl(settings, channel, LoopbackRest.of(settings, bearer));
    return new Camunda(
        client,
        () -> {
          try {
            client.close();
          } finally {
            network.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
          }
        });
  }

  /**
   * The client that Camunda's Spring Boot starter makes of its {@code camunda.client.*} properties,
   * as {@link ProjectSettings#camundaClient} has them. It connects on first use.
   */
  public static Camunda cluster(Map<String, String> properties) {
    return Starter.connect(properties);
  }

  public CamundaClient client() {
    return client;
  }

  @Override
  public void close() {
    closing.run();
  }

  /** A class of its own, so that the embedded engine's client loads nothing of Spring. */
  private static final class Starter {
    /** Spring also takes {@code restAddress} and {@code rest_address}. */
    private static boolean has(Map<String, Object> properties, String name) {
      ConfigurationPropertyName wanted = ConfigurationPropertyName.of("camunda.client." + name);
      return properties.keySet().stream()
          .anyMatch(key -> ConfigurationPropertyName.adapt(key, '.').equals(wanted));
    }

    static Camunda connect(Map<String, String> properties) {
      Map<String, Object> all = new LinkedHashMap<>(properties);
      // The starter prefers REST, and would look for it on this machine.
      if (has(all, "grpc-address")
          && !has(all, "rest-address")
          && !"true".equals(all.get("camunda.client.prefer-rest-over-grpc"))
          && !"saas".equals(all.get("camunda.client.mode"))) {
        all.put("camunda.client.prefer-rest-over-grpc", "false");
        all.put("camunda.client.rest-address", Gateway.NO_REST_ADDRESS.toString());
      }
      // A poll that the client gives up on still takes a job, which then waits for its timeout.
      if (!has(all, "request-timeout-offset")) {
        all.put("camunda.client.request-timeout-offset", "PT10S");
      }
      AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
      try {
        context
            .getEnvironment()
            .getPropertySources()
            .addFirst(new MapPropertySource("sluice.yaml", all));
        context.getEnvironment().setConversionService(new ApplicationConversionService());
        context.getBeanFactory().setConversionService(new ApplicationConversionService());
        ConfigurationPropertySources.attach(context.getEnvironment());
        new CamundaClientPropertiesPostProcessor(new DeferredLogs())
            .postProcessEnvironment(context.getEnvironment(), new SpringApplication());
        context.register(CamundaAutoConfiguration.class);
        context.refresh();
        return new Camunda(context.getBean(CamundaClient.class), context::close);
      } catch (RuntimeException e) {
        context.close();
        throw new SluiceException(
            SluiceException.Kind.INVALID,
            "sluice.yaml: no client can be made of 'camunda.client': "
                + NestedExceptionUtils.getMostSpecificCause(e).getMessage(),
            e);
      }
    }
  }
}
