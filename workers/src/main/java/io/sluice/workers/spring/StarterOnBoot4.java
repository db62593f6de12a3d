package io.sluice.workers.spring;

import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;
import org.springframework.util.ClassUtils;

/**
 * The starter that Sluice brings sets up its own health check with types of Spring Boot 3, which
 * stops an application on Boot 4. That part is left out wherever it cannot be loaded.
 */
final class StarterOnBoot4 implements AutoConfigurationImportFilter {
  private static final String ACTUATOR_PART =
      "io.camunda.client.spring.configuration.CamundaActuatorConfiguration";

  @Override
  public boolean[] match(String[] configurations, AutoConfigurationMetadata metadata) {
    boolean[] kept = new boolean[configurations.length];
    for (int i = 0; i < kept.length; i++) {
      kept[i] = !ACTUATOR_PART.equals(configurations[i]) || canBeLoaded();
    }
    return kept;
  }

  private static boolean canBeLoaded() {
    try {
      return ClassUtils.forName(ACTUATOR_PART, StarterOnBoot4.class.getClassLoader())
              .getDeclaredMethods()
              .length
          > 0;
    } catch (ClassNotFoundException | NoClassDefFoundError e) {
      return false;
    }
  }
}
