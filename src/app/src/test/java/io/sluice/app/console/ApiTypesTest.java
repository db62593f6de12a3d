package io.sluice.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.app.sheet.SheetImport;
import io.sluice.app.steward.ErrorJson;
import io.sluice.core.errorstack.edits.ErrorEditor;
import io.sluice.core.errorstack.edits.Extent;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Counts;
import java.io.IOException;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.springframework.core.ResolvableType;

/** Holds the types of the console's JavaScript to the records that the API answers with. */
class ApiTypesTest {
  private static final Path DECLARATIONS = Path.of("lint", "api.d.ts");
  private static final List<Class<?>> ANSWERS =
      List.of(
          ProjectController.Visitor.class,
          ProjectController.MappingState.class,
          ProjectController.MappingFault.class,
          RunsController.RunDetail.class,
          RunDiagram.class,
          AttentionController.Attention.class,
          LoginController.LoginWays.class,
          ErrorsController.Page.class,
          ErrorsController.GridStory.class,
          ErrorJson.Summary.class,
          EditAnswer.class,
          Extent.class,
          ErrorEditor.Undone.class,
          SheetImport.ImportPreview.class);

  private final Deque<Class<?>> undeclared = new ArrayDeque<>(ANSWERS);

  @Test
  void theDeclaredTypesAreThoseOfTheRecords() throws IOException {
    Map<Class<?>, String> declared = new HashMap<>();
    while (!undeclared.isEmpty()) {
      declared.computeIfAbsent(undeclared.remove(), this::declaration);
    }
    assertThat(declared.keySet().stream().map(ApiTypesTest::name)).doesNotHaveDuplicates();
    String expected =
        """
        // What the console's API answers. ApiTypesTest writes this file from the Java records.
        declare namespace Api {
          type Count = %s;
        %s}
        """
            .formatted(
                Arrays.stream(Count.values())
                    .map(count -> '"' + count.label() + '"')
                    .collect(Collectors.joining(" | ")),
                declared.values().stream().sorted().collect(Collectors.joining()));
    if (Boolean.getBoolean("sluice.update")) {
      Files.writeString(DECLARATIONS, expected);
    }
    assertThat(Files.readString(DECLARATIONS))
        .as("A record has changed. Run this test with -Dsluice.update=true, then src/app/lint/run")
        .isEqualTo(expected);
  }

  private String declaration(Class<?> record) {
    List<String> parents = new ArrayList<>();
    StringBuilder fields = new StringBuilder();
    for (RecordComponent component : record.getRecordComponents()) {
      Method accessor = component.getAccessor();
      JsonProperty renamed = accessor.getAnnotation(JsonProperty.class);
      if (component.getType() == Counts.class) {
        parents.add("Record<Count, number>");
      } else if (accessor.isAnnotationPresent(JsonUnwrapped.class)) {
        parents.add(type(component.getAnnotatedType()));
      } else if (!accessor.isAnnotationPresent(JsonIgnore.class)) {
        fields.append(
            "    %s: %s;\n"
                .formatted(
                    renamed == null ? component.getName() : renamed.value(),
                    type(component.getAnnotatedType())));
      }
    }
    return "  interface %s%s {\n%s  }\n"
        .formatted(
            name(record),
            parents.isEmpty() ? "" : " extends " + String.join(", ", parents),
            fields);
  }

  private String type(AnnotatedType type) {
    return presentType(type) + (type.isAnnotationPresent(Nullable.class) ? " | null" : "");
  }

  private String presentType(AnnotatedType type) {
    Class<?> raw = ResolvableType.forType(type.getType()).toClass();
    if (type instanceof AnnotatedParameterizedType container) {
      AnnotatedType[] arguments = container.getAnnotatedActualTypeArguments();
      String element = type(arguments[arguments.length - 1]);
      return (raw == Map.class ? "Record<string, %s>" : "Array<%s>").formatted(element);
    }
    if (raw.isRecord()) {
      undeclared.add(raw);
      return name(raw);
    }
    return switch (raw.getSimpleName()) {
      case "String", "Instant" -> "string";
      case "long", "Long", "int" -> "number";
      case "boolean" -> "boolean";
      default -> throw new AssertionError("The API has no type for " + raw);
    };
  }

  private static String name(Class<?> record) {
    return record.getSimpleName().replaceFirst("Json$", "");
  }
}
