package io.sluice.workers.spring;

import io.sluice.workers.runtime.Sluice;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.ClassUtils;

/**
 * Makes the health indicator. Spring Boot 3 and 4 have the same types for it in different packages,
 * and an application may have neither, so they are found by name.
 */
final class SluiceHealth implements FactoryBean<Object> {
  private static final ClassLoader LOADER = SluiceHealth.class.getClassLoader();
  private static final Optional<String> PACKAGE =
      Stream.of(
              "org.springframework.boot.health.contributor.",
              "org.springframework.boot.actuate.health.")
          .filter(name -> ClassUtils.isPresent(name + "HealthIndicator", LOADER))
          .findFirst();

  private final Sluice sluice;

  static final class OnActuator implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
      return PACKAGE.isPresent();
    }
  }

  SluiceHealth(Sluice sluice) {
    this.sluice = sluice;
  }

  @Override
  public Class<?> getObjectType() {
    return type("HealthIndicator");
  }

  @Override
  public Object getObject() throws ReflectiveOperationException {
    return MethodHandleProxies.asInterfaceInstance(
        getObjectType(),
        MethodHandles.lookup().bind(this, "health", MethodType.methodType(Object.class)));
  }

  Object health() throws ReflectiveOperationException {
    Method status = type("Health").getMethod(sluice.isHealthy() ? "up" : "down");
    Class<?> builder = status.getReturnType();
    Object detailed =
        builder
            .getMethod("withDetails", Map.class)
            .invoke(
                status.invoke(null),
                Map.of("activeJobs", sluice.activeJobs(), "problems", sluice.problems()));
    return builder.getMethod("build").invoke(detailed);
  }

  private static Class<?> type(String name) {
    return ClassUtils.resolveClassName(PACKAGE.orElseThrow() + name, LOADER);
  }
}
