package io.sluice.app;

import static com.tngtech.archunit.core.domain.JavaModifier.PROTECTED;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.sluice.api.Internal;
import io.sluice.api.PublicApi;
import io.sluice.engine.EngineApi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds that the public API is enough by itself, and leads to nothing internal. */
class PublicApiTest {
  private static final JavaClasses CLASSES = ArchitectureTest.CLASSES;

  @Test
  void itsSignaturesNameNoInternalType() {
    List<JavaClass> api = CLASSES.stream().filter(PublicApiTest::isApi).toList();
    List<String> leaks = new ArrayList<>();
    for (JavaClass type : api) {
      Stream.concat(type.getSuperclass().stream(), type.getInterfaces().stream())
          .flatMap(parent -> parent.getAllInvolvedRawTypes().stream())
          .filter(PublicApiTest::isInternal)
          .forEach(parent -> leaks.add(type.getName() + " is a " + parent.getName()));
      for (JavaMember member : type.getMembers()) {
        if (isVisible(member) && !member.isAnnotatedWith(Internal.class)) {
          member.getAllInvolvedRawTypes().stream()
              .filter(PublicApiTest::isInternal)
              .forEach(used -> leaks.add(member.getFullName() + " names " + used.getName()));
        }
      }
    }

    assertThat(api).extracting(JavaClass::getSimpleName).contains("Sluice", "Builder", "Dialect");
    assertThat(leaks).as("Mark the member @Internal, or the type @PublicApi").isEmpty();
  }

  @Test
  void itHasAllThatTheReleasePromised() throws IOException {
    assertThat(Files.readAllLines(Path.of("../../.ci/api/released.txt")))
        .filteredOn(line -> !line.startsWith("#"))
        .allMatch(
            name ->
                CLASSES.contain(name)
                    ? isApi(CLASSES.get(name))
                    : CLASSES.getPackage(name).isAnnotatedWith(PublicApi.class));
  }

  @Test
  void theExamplesUseNothingElse(@TempDir Path folder) throws IOException {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-proc:none",
                "-d",
                folder.toString(),
                "-cp",
                System.getProperty("java.class.path")));
    try (Stream<Path> files = Files.walk(Path.of("../../examples"))) {
      files.map(Path::toString).filter(file -> file.endsWith(".java")).forEach(arguments::add);
    }
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(javac.run(System.out, System.err, arguments.toArray(String[]::new))).isZero();
    List<String> internalMembers =
        CLASSES.stream()
            .flatMap(type -> type.getMembers().stream())
            .filter(member -> member.isAnnotatedWith(Internal.class))
            .map(JavaMember::getFullName)
            .toList();

    assertThat(new ClassFileImporter().importPath(folder))
        .isNotEmpty()
        .allSatisfy(
            example -> {
              assertThat(example.getDirectDependenciesFromSelf())
                  .noneMatch(use -> isInternal(use.getTargetClass()));
              assertThat(example.getAccessesFromSelf())
                  .extracting(access -> access.getTarget().getFullName())
                  .doesNotContainAnyElementsOf(internalMembers);
            });
  }

  private static boolean isInternal(JavaClass type) {
    String name = type.getBaseComponentType().getName();
    return name.startsWith("io.sluice.") && !isApi(CLASSES.get(name));
  }

  private static boolean isApi(JavaClass type) {
    return isVisible(type)
        && !type.isAnnotatedWith(Internal.class)
        && (type.isAnnotatedWith(PublicApi.class)
            || type.isAnnotatedWith(EngineApi.class)
            || type.getEnclosingClass()
                .map(PublicApiTest::isApi)
                .orElseGet(() -> type.getPackage().isAnnotatedWith(PublicApi.class)));
  }

  private static boolean isVisible(HasModifiers element) {
    return element.getModifiers().contains(PUBLIC) || element.getModifiers().contains(PROTECTED);
  }
}
