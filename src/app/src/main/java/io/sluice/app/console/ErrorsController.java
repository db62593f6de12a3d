package io.sluice.app.console;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.app.steward.ErrorJson;
import io.sluice.core.errorstack.edits.Editing;
import io.sluice.core.errorstack.edits.ErrorEditor;
import io.sluice.core.errorstack.edits.ErrorReader;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.errorstack.edits.RowStory;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.project.Project;
import java.security.Principal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.MultiValueMap;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Reads and edits a mapping's error stack. */
@RestController
@RequestMapping("/api/mappings/{mapping}/errors")
class ErrorsController {
  private final Project project;
  private final ErrorReader reader;

  record Page(List<GridRow> rows, @Nullable String next, long revision) {}

  /** JavaScript reorders keys that are numbers, so the columns' order travels beside them. */
  record GridRow(@JsonUnwrapped ErrorJson.Row values, List<String> columns, List<String> faulty) {
    static GridRow of(ErrorRow row) {
      return new GridRow(
          ErrorJson.row(row), List.copyOf(row.values().keySet()), row.faultyColumns());
    }
  }

  record GridStory(@JsonUnwrapped GridRow values, @JsonUnwrapped ErrorJson.History history) {}

  ErrorsController(Project project, ErrorReader reader) {
    this.project = project;
    this.reader = reader;
  }

  @GetMapping
  Page page(
      @PathVariable String mapping,
      @RequestParam MultiValueMap<String, String> query,
      @RequestParam(defaultValue = "0") long after,
      @RequestParam(defaultValue = "50") int limit) {
    ErrorReader.Page page =
        reader.page(
            project.folder().mapping(mapping),
            RowFilter.of(query, "after", "limit").toRead(),
            after,
            Requests.pageSize(limit));
    return new Page(
        page.rows().stream().map(GridRow::of).toList(),
        page.next() == null ? null : page.next().toString(),
        page.revision());
  }

  @GetMapping("/summary")
  ErrorJson.Summary summary(@PathVariable String mapping) {
    Mapping found = project.folder().mapping(mapping);
    return ErrorJson.summary(found, reader.summary(found, null));
  }

  @GetMapping("/{id:\\d+}")
  GridStory story(@PathVariable String mapping, @PathVariable long id) {
    RowStory story = reader.story(project.folder().mapping(mapping), id);
    return new GridStory(GridRow.of(story.row()), ErrorJson.history(story));
  }

  @PostMapping("/fix")
  Editing.Outcome fix(
      @PathVariable String mapping, @RequestBody EditRequest request, Principal user) {
    return request.fix(editor(mapping, user));
  }

  @PostMapping("/discard")
  Editing.Outcome discard(
      @PathVariable String mapping, @RequestBody EditRequest request, Principal user) {
    return request.discard(editor(mapping, user));
  }

  private ErrorEditor editor(String mapping, Principal user) {
    return new ErrorEditor(project, project.folder().mapping(mapping), user.getName());
  }
}
