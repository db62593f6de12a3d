package io.sluice.workers.spring;

import io.sluice.workers.runtime.Sluice;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.util.ClassUtils;

/**
 * Adds the health indicator. Spring Boot 3 and 4 have the same types for it in different packages,
 * and an application may have neither, so they are found by name.
 */
record SluiceHealth(BeanFactory beans, ClassLoader loader)
    implements ImportBeanDefinitionRegistrar {
  private static final String BEAN = "sluiceHealthIndicator";

  @Override
  public void registerBeanDefinitions(
      AnnotationMetadata importer, BeanDefinitionRegistry registry) {
    Stream.of(
            "org.springframework.boot.health.contributor.",
            "org.springframework.boot.actuate.health.")
        .map(place -> place + "HealthIndicator")
        .filter(
            name -> ClassUtils.isPresent(name, loader) && !registry.containsBeanDefinition(BEAN))
        .findFirst()
        .map(name -> definition(ClassUtils.resolveClassName(name, loader)))
        .ifPresent(definition -> registry.registerBeanDefinition(BEAN, definition));
  }

  private <T> RootBeanDefinition definition(Class<T> indicator) {
    return new RootBeanDefinition(
        indicator,
        () -> {
          try {
            Report report =
                new Report(
                    beans.getBean(Sluice.class), indicator.getMethod("health").getReturnType());
            return MethodHandleProxies.asInterfaceInstance(
                indicator,
                MethodHandles.lookup().bind(report, "health", MethodType.methodType(Object.class)));
          } catch (ReflectiveOperationException e) {
            throw new LinkageError(indicator + " is not as in Spring Boot 3 and 4", e);
          }
        });
  }

  record Report(Sluice sluice, Class<?> type) {
    Object health() throws ReflectiveOperationException {
      Method status = type.getMethod(sluice.isHealthy() ? "up" : "down");
      Class<?> builder = status.getReturnType();
      Object detailed =
          builder
              .getMethod("withDetails", Map.class)
              .invoke(
                  status.invoke(null),
                  Map.of("activeJobs", sluice.activeJobs(), "problems", sluice.problems()));
      return builder.getMethod("build").invoke(detailed);
    }
  }
}
