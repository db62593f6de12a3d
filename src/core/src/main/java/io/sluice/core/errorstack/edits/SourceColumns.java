package io.sluice.core.errorstack.edits;

import io.sluice.core.SluiceException;
import io.sluice.core.load.StepExplanation;
import io.sluice.core.load.Validation;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.project.Project;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns that the steps' sources have by now, which an old row may lack. Read when needed. */
final class SourceColumns {
  private final Project project;
  private final Mapping mapping;
  private @Nullable List<StepExplanation> steps;

  SourceColumns(Project project, Mapping mapping) {
    this.project = project;
    this.mapping = mapping;
  }

  List<String> of(String step) {
    if (steps == null) {
      steps = explain();
    }
    return steps.stream()
        .filter(explained -> explained.step().equals(step))
        .map(StepExplanation::keyFeeders)
        .flatMap(groups -> Stream.of(groups.direct(), groups.indirect(), groups.unrelated()))
        .flatMap(List::stream)
        .toList();
  }

  private List<StepExplanation> explain() {
    try {
      return Validation.validate(project, mapping, Map.of());
    } catch (SluiceException unreadable) {
      // A source that cannot be described vouches for no column; the edit is refused by name.
      return List.of();
    }
  }
}
