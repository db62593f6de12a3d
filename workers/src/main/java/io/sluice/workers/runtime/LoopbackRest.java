package io.sluice.workers.runtime;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.camunda.client.CamundaClientConfiguration;
import io.camunda.client.impl.NoopCredentialsProvider;
import io.camunda.client.impl.http.HttpClient;
import io.camunda.client.impl.http.HttpClientFactory;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.client5.http.impl.nio.PoolingAsyncClientConnectionManager;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.config.CharCodingConfig;
import org.apache.hc.core5.http.message.BasicHeader;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/**
 * The REST half of a client for the embedded engine, which has no TLS and sets no cookies. The one
 * that Camunda makes reads every trusted certificate first, at each start of a command.
 */
final class LoopbackRest {
  private static final TimeValue CLOSING_WAIT = TimeValue.ofSeconds(15);

  private LoopbackRest() {}

  static HttpClient of(CamundaClientConfiguration settings, String authorization) {
    var connections = new PoolingAsyncClientConnectionManager(noTlsForAnyScheme -> null);
    connections.setDefaultMaxPerRoute(settings.getMaxHttpConnections());
    connections.setMaxTotal(settings.getMaxHttpConnections());
    RequestConfig requests =
        RequestConfig.custom()
            .setResponseTimeout(Timeout.of(settings.getDefaultRequestTimeout()))
            .setConnectionKeepAlive(TimeValue.of(settings.getKeepAlive()))
            .setHardCancellationEnabled(false)
            .build();
    CloseableHttpAsyncClient http =
        HttpAsyncClients.custom()
            .setConnectionManager(connections)
            .setDefaultRequestConfig(requests)
            .setDefaultHeaders(
                List.of(
                    new BasicHeader(
                        HttpHeaders.ACCEPT, "application/json,application/problem+json"),
                    new BasicHeader(HttpHeaders.AUTHORIZATION, authorization)))
            .setCharCodingConfig(
                CharCodingConfig.custom().setCharset(StandardCharsets.UTF_8).build())
            .disableCookieManagement()
            .setDefaultCookieSpecRegistry(noCookiesOfAnyKind -> null)
            .build();
    return new HttpClient(
        http,
        new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES),
        settings.getRestAddress().resolve(HttpClientFactory.REST_API_PATH),
        requests,
        settings.getMaxMessageSize(),
        CLOSING_WAIT,
        new NoopCredentialsProvider());
  }
}
