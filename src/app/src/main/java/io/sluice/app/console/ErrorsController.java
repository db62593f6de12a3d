package io.sluice.app.console;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.app.steward.ErrorJson;
import io.sluice.core.SluiceException;
import io.sluice.core.errorstack.edits.Editing;
import io.sluice.core.errorstack.edits.ErrorEditor;
import io.sluice.core.errorstack.edits.ErrorReader;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.errorstack.edits.Extent;
import io.sluice.core.errorstack.edits.RowStory;
import io.sluice.core.errorstack.edits.Selection;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.project.Project;
import java.security.Principal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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

  /** An edit by its id, or the last edit of each row, by the revision that its sender saw. */
  record UndoRequest(@Nullable String edit, @Nullable Map<Long, Long> rows) {}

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
    Mapping found = project.folder().mapping(mapping);
    ErrorReader.Page page =
        reader.page(
            found, RowFilter.of(query, "after", "limit").toRead(), after, Requests.pageSize(limit));
    return new Page(
        GridRow.of(reader, found, page.rows()),
        page.next() == null ? null : page.next().toString(),
        page.revision());
  }

  @GetMapping("/summary")
  ErrorJson.Summary summary(@PathVariable String mapping) {
    Mapping found = project.folder().mapping(mapping);
    return ErrorJson.summary(found, reader.summary(found, null));
  }

  @GetMapping("/count")
  Extent count(@PathVariable String mapping, @RequestParam MultiValueMap<String, String> query) {
    return reader.count(project.folder().mapping(mapping), RowFilter.of(query).toEdit());
  }

  @GetMapping("/{id:\\d+}")
  GridStory story(@PathVariable String mapping, @PathVariable long id) {
    Mapping found = project.folder().mapping(mapping);
    RowStory story = reader.story(found, id);
    return new GridStory(
        GridRow.of(reader, found, List.of(story.row())).get(0), ErrorJson.history(story));
  }

  @PostMapping("/fix")
  EditAnswer fix(@PathVariable String mapping, @RequestBody EditRequest request, Principal user) {
    Editing.Outcome outcome = request.fix(editor(mapping, user));
    if (request.cells() == null) {
      return EditAnswer.of(outcome, List.of());
    }
    Mapping found = project.folder().mapping(mapping);
    List<Long> ids = List.copyOf(request.cells().keySet());
    List<ErrorRow> rows = new ArrayList<>();
    reader.forEach(found, Selection.ofIds(ids), 0, ids.size(), rows::add);
    return EditAnswer.of(outcome, GridRow.of(reader, found, rows));
  }

  @PostMapping("/discard")
  EditAnswer discard(
      @PathVariable String mapping, @RequestBody EditRequest request, Principal user) {
    return EditAnswer.of(request.discard(editor(mapping, user)), List.of());
  }

  @PostMapping("/undo")
  ErrorEditor.Undone undo(
      @PathVariable String mapping, @RequestBody UndoRequest request, Principal user) {
    if (request.edit() != null && request.rows() == null) {
      return editor(mapping, user).undo(request.edit());
    }
    if (request.edit() == null && request.rows() != null && !request.rows().isEmpty()) {
      return editor(mapping, user).undoLast(request.rows());
    }
    throw SluiceException.invalid(
        "Give either the id of an 'edit', or 'rows' with each row's revision by its id");
  }

  private ErrorEditor editor(String mapping, Principal user) {
    return new ErrorEditor(project, project.folder().mapping(mapping), user.getName());
  }
}
