package io.sluice.bpmn;

import com.fasterxml.jackson.core.type.TypeReference;
import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.core.input.file.SourceFiles;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The forms that user tasks name: Sluice's own, and a project's {@code bpmn/*.form} files. */
final class Forms {
  private Forms() {}

  /** In name order. */
  static List<Resource> allIn(Path project) {
    List<Resource> forms = new ArrayList<>();
    for (SourceFile file : SourceFiles.matching(project, "bpmn/*.form")) {
      try {
        forms.add(new Resource(file.path(), Files.readString(file.location())));
      } catch (IOException e) {
        throw SluiceException.invalid(
            "%s cannot be read: %s. Save it again from Camunda Modeler.".formatted(file.path(), e));
      }
    }
    return forms;
  }

  static Resource ofReview() {
    return Resource.shipped(ProcessIds.REVIEW + ".form", "review.form");
  }

  /** Whether the project deploys a form with this id. */
  static boolean isOwn(Path project, String id) {
    return Stream.concat(Stream.of(ofReview()), allIn(project).stream())
        .map(Forms::idOf)
        .anyMatch(id::equals);
  }

  static String idOf(Resource form) {
    if (fieldsOf(form).get("id") instanceof String id) {
      return id;
    }
    throw notAForm(form);
  }

  static Resource withId(Resource form, String id) {
    Map<String, Object> fields = fieldsOf(form);
    fields.put("id", id);
    return new Resource(form.name(), Json.write(fields));
  }

  private static Map<String, Object> fieldsOf(Resource form) {
    try {
      return Objects.requireNonNullElse(
          Json.read(form.text(), new TypeReference<LinkedHashMap<String, Object>>() {}), Map.of());
    } catch (UncheckedIOException e) {
      throw notAForm(form);
    }
  }

  private static SluiceException notAForm(Resource form) {
    return SluiceException.invalid(
        form.name() + " is not a form with an id. Save it again from Camunda Modeler.");
  }
}
