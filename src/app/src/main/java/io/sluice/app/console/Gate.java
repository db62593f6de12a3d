package io.sluice.app.console;

import io.sluice.core.SluiceException;
import io.sluice.core.errorstack.edits.ForbiddenException;
import io.sluice.core.project.Project;
import io.sluice.core.run.AuditTrail;
import io.sluice.spi.yaml.Suggestions;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Map;
import org.springframework.boot.web.servlet.error.ErrorController;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Holds every request to its route's {@link Requires}, and gives the route its {@link Caller}. */
@Configuration(proxyBeanMethods = false)
class Gate implements HandlerInterceptor, WebMvcConfigurer {
  /** The request's attribute. */
  static final String CALLER = "caller";

  private final Project project;

  Gate(Project project) {
    this.project = project;
    // A mistyped name would leave the real mapping with the rule for all the others.
    List<String> names = project.folder().mappingNames();
    for (String named : project.folder().settings().console().namedMappings()) {
      if (!names.contains(named)) {
        throw SluiceException.invalid(
            "sluice.yaml: 'console' names the mapping '%s', which does not exist. %s"
                .formatted(named, Suggestions.suggest(named, names)));
      }
    }
  }

  @Override
  public void addInterceptors(InterceptorRegistry registry) {
    registry.addInterceptor(this);
  }

  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    if (!(handler instanceof HandlerMethod route) || holdsNoData(route)) {
      return true;
    }
    Requires rule = route.getMethodAnnotation(Requires.class);
    if (rule == null) {
      throw new ForbiddenException("No role may use this route");
    }
    Caller caller = Caller.of(project, request.getUserPrincipal());
    request.setAttribute(CALLER, caller);
    if (!rule.filters()) {
      caller.require(rule.value(), mappingOf(request));
    }
    return true;
  }

  static boolean holdsNoData(HandlerMethod route) {
    return ErrorController.class.isAssignableFrom(route.getBeanType())
        || route.getBeanType() == LoginController.class;
  }

  private String mappingOf(HttpServletRequest request) {
    Map<?, ?> path =
        (Map<?, ?>) request.getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE);
    if (path.get("run") instanceof String run) {
      return new AuditTrail(project).get(run).mapping();
    }
    if (path.get("mapping") instanceof String mapping) {
      // Some file systems find a mapping in any letter case, and roles know it in one.
      List<String> names = project.folder().mappingNames();
      return names.contains(mapping)
          ? mapping
          : names.stream().filter(mapping::equalsIgnoreCase).findFirst().orElse(mapping);
    }
    throw new ForbiddenException("No role may use this route");
  }
}
