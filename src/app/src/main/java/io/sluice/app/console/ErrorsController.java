package io.sluice.app.console;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.app.steward.ErrorJson;
import io.sluice.core.SluiceException;
import io.sluice.core.errorstack.edits.Editing;
import io.sluice.core.errorstack.edits.ErrorEditor;
import io.sluice.core.errorstack.edits.ErrorReader;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.errorstack.edits.Extent;
import io.sluice.core.errorstack.edits.HiddenColumns;
import io.sluice.core.errorstack.edits.RowStory;
import io.sluice.core.errorstack.edits.Selection;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Role;
import io.sluice.core.project.Project;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.MultiValueMap;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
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
  private final Concealment concealment;

  record Page(List<GridRow> rows, @Nullable String next, long revision) {}

  /** An edit by its id, or the last edit of each row, by the revision that its sender saw. */
  record UndoRequest(@Nullable String edit, @Nullable Map<Long, Long> rows) {}

  record GridStory(@JsonUnwrapped GridRow values, @JsonUnwrapped ErrorJson.History history) {}

  ErrorsController(Project project, ErrorReader reader, Concealment concealment) {
    this.concealment = concealment;
    this.project = project;
    this.reader = reader;
  }

  @Requires(Role.VIEWER)
  @GetMapping
  Page page(
      @PathVariable String mapping,
      @RequestParam MultiValueMap<String, String> query,
      @RequestParam(defaultValue = "0") long after,
      @RequestParam(defaultValue = "50") int limit,
      @RequestAttribute Caller caller) {
    Mapping found = project.folder().mapping(mapping);
    HiddenColumns hidden = concealment.provenColumns(caller, found);
    ErrorReader.Page page =
        reader.page(
            found,
            hidden.confine(RowFilter.of(query, "after", "limit").toRead()),
            after,
            Requests.pageSize(limit));
    return new Page(
        GridRow.of(reader, found, page.rows(), hidden),
        page.next() == null ? null : page.next().toString(),
        page.revision());
  }

  @Requires(Role.VIEWER)
  @GetMapping("/summary")
  ErrorJson.Summary summary(@PathVariable String mapping, @RequestAttribute Caller caller) {
    Mapping found = project.folder().mapping(mapping);
    HiddenColumns hidden = concealment.columns(caller, found);
    return ErrorJson.summary(
        found, reader.summary(found, null).stream().map(hidden::cover).toList());
  }

  @Requires(Role.VIEWER)
  @GetMapping("/count")
  Extent count(
      @PathVariable String mapping,
      @RequestParam MultiValueMap<String, String> query,
      @RequestAttribute Caller caller) {
    Mapping found = project.folder().mapping(mapping);
    return reader.count(
        found, concealment.provenColumns(caller, found).confine(RowFilter.of(query).toEdit()));
  }

  @Requires(Role.VIEWER)
  @GetMapping("/{id:\\d+}")
  GridStory story(
      @PathVariable String mapping, @PathVariable long id, @RequestAttribute Caller caller) {
    Mapping found = project.folder().mapping(mapping);
    HiddenColumns hidden = concealment.provenColumns(caller, found);
    RowStory story = reader.story(found, id);
    return new GridStory(
        GridRow.of(reader, found, List.of(story.row()), hidden).get(0),
        ErrorJson.history(hidden.cover(story)));
  }

  @Requires(Role.STEWARD)
  @PostMapping("/fix")
  EditAnswer fix(
      @PathVariable String mapping,
      @RequestBody EditRequest request,
      @RequestAttribute Caller caller) {
    Mapping found = project.folder().mapping(mapping);
    HiddenColumns hidden = concealment.provenColumns(caller, found);
    Editing.Outcome outcome = request.fix(editor(mapping, caller));
    if (request.cells() == null) {
      return EditAnswer.of(outcome, List.of());
    }
    List<Long> ids = List.copyOf(request.cells().keySet());
    List<ErrorRow> rows = new ArrayList<>();
    reader.forEach(found, Selection.ofIds(ids), 0, ids.size(), rows::add);
    return EditAnswer.of(outcome, GridRow.of(reader, found, rows, hidden));
  }

  @Requires(Role.STEWARD)
  @PostMapping("/discard")
  EditAnswer discard(
      @PathVariable String mapping,
      @RequestBody EditRequest request,
      @RequestAttribute Caller caller) {
    return EditAnswer.of(request.discard(editor(mapping, caller)), List.of());
  }

  @Requires(Role.STEWARD)
  @PostMapping("/undo")
  ErrorEditor.Undone undo(
      @PathVariable String mapping,
      @RequestBody UndoRequest request,
      @RequestAttribute Caller caller) {
    if (request.edit() != null && request.rows() == null) {
      return editor(mapping, caller).undo(request.edit());
    }
    if (request.edit() == null && request.rows() != null && !request.rows().isEmpty()) {
      return editor(mapping, caller).undoLast(request.rows());
    }
    throw SluiceException.invalid(
        "Give either the id of an 'edit', or 'rows' with each row's revision by its id");
  }

  private ErrorEditor editor(String mapping, Caller caller) {
    Mapping found = project.folder().mapping(mapping);
    return new ErrorEditor(project, found, caller.name(), concealment.provenColumns(caller, found));
  }
}
