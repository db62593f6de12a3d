package io.sluice.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Holds the modules to what each may use. */
class ArchitectureTest {
  static final JavaClasses CLASSES = readClasses();

  private static JavaClasses readClasses() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    return new ClassFileImporter()
        .withImportOption(new ImportOption.DoNotIncludeTests())
        .withImportOption(location -> !location.contains("-tests.jar"))
        .importPackages("io.sluice");
  }

  @Test
  void modulesUseOnlyThoseBelowThem() {
    var modules = layeredArchitecture().consideringOnlyDependenciesInLayers();
    for (String module : List.of("core", "connectors", "bpmn", "workers", "engine", "app")) {
      String[] packages =
          module.equals("core")
              ? new String[] {"io.sluice.api", "io.sluice.core..", "io.sluice.spi.."}
              : new String[] {"io.sluice." + module + ".."};
      modules = modules.layer(module).definedBy(packages);
    }
    modules
        .whereLayer("core")
        .mayNotAccessAnyLayer()
        .whereLayer("engine")
        .mayNotAccessAnyLayer()
        .whereLayer("connectors")
        .mayOnlyAccessLayers("core")
        .whereLayer("bpmn")
        .mayOnlyAccessLayers("core")
        .whereLayer("workers")
        .mayOnlyAccessLayers("core", "connectors", "bpmn")
        .ensureAllClassesAreContainedInArchitecture()
        .check(CLASSES);
  }

  @Test
  void springStaysInTheWorkersAndTheApplication() {
    onlyUsedBy("org.springframework..", "io.sluice.workers..", "io.sluice.app..");
  }

  @Test
  void coreAndConnectorsKnowNothingOfCamunda() {
    noClasses()
        .that()
        .resideInAnyPackage("io.sluice.core..", "io.sluice.connectors..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.camunda..", "org.camunda..")
        .check(CLASSES);
  }

  @Test
  void theCamundaClientStaysInTheWorkersAndTheApplication() {
    onlyUsedBy("io.camunda.client..", "io.sluice.workers..", "io.sluice.app..");
  }

  @Test
  void operatonStaysInTheEngine() {
    onlyUsedBy("org.operaton..", "io.sluice.engine..");
  }

  @Test
  void driversStayInTheConnectors() {
    for (String driver :
        List.of("org.postgresql..", "org.duckdb..", "org.mariadb..", "org.sqlite..")) {
      onlyUsedBy(driver, "io.sluice.connectors..");
    }
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("io.sluice.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  private static void onlyUsedBy(String library, String... users) {
    noClasses()
        .that()
        .resideOutsideOfPackages(users)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(CLASSES);
  }
}
