package io.sluice.app.console;

import com.google.common.io.ByteStreams;
import io.sluice.app.sheet.SheetExport;
import io.sluice.app.sheet.SheetFormat;
import io.sluice.app.sheet.SheetImport;
import io.sluice.core.SluiceException;
import io.sluice.core.errorstack.edits.ErrorEditor;
import io.sluice.core.errorstack.edits.ErrorReader;
import io.sluice.core.errorstack.edits.HiddenColumns;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Role;
import io.sluice.core.project.Project;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.util.MultiValueMap;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Sends error rows out as a spreadsheet, and takes the edited one back. */
@RestController
@RequestMapping("/api/mappings/{mapping}/errors")
class SheetsController {
  private static final long LARGEST_UPLOAD = 1L << 30;

  private final Project project;
  private final ErrorReader reader;
  private final Concealment concealment;

  SheetsController(Project project, ErrorReader reader, Concealment concealment) {
    this.concealment = concealment;
    this.project = project;
    this.reader = reader;
  }

  @Requires(Role.VIEWER)
  @GetMapping("/export")
  void export(
      @PathVariable String mapping,
      @RequestParam MultiValueMap<String, String> query,
      @RequestParam(defaultValue = "xlsx") String format,
      @RequestAttribute Caller caller,
      HttpServletResponse response)
      throws IOException {
    Mapping found = project.folder().mapping(mapping);
    String name = found.name() + "-errors";
    SheetFormat kind = SheetFormat.of(name + "." + format);
    HiddenColumns hidden = concealment.provenColumns(caller, found);
    SheetExport export =
        new SheetExport(
            reader, found, hidden.confine(RowFilter.of(query, "format").toRead()), kind, hidden);
    response.setContentType(kind.mediaType());
    response.setHeader(
        HttpHeaders.CONTENT_DISPOSITION,
        ContentDisposition.attachment()
            .filename(name + kind.ending(), StandardCharsets.UTF_8)
            .build()
            .toString());
    export.writeTo(response.getOutputStream());
  }

  @Requires(Role.STEWARD)
  @PostMapping(path = "/import", consumes = MediaType.APPLICATION_OCTET_STREAM_VALUE)
  EditAnswer importSheet(
      @PathVariable String mapping,
      @RequestParam String name,
      @RequestParam(defaultValue = "UTF-8") Charset encoding,
      InputStream body,
      @RequestAttribute Caller caller)
      throws IOException {
    return EditAnswer.of(
        read(mapping, name, encoding, body, caller, SheetImport::applyWith), List.of());
  }

  @Requires(Role.STEWARD)
  @PostMapping(path = "/import/preview", consumes = MediaType.APPLICATION_OCTET_STREAM_VALUE)
  SheetImport.ImportPreview preview(
      @PathVariable String mapping,
      @RequestParam String name,
      @RequestParam(defaultValue = "UTF-8") Charset encoding,
      InputStream body,
      @RequestAttribute Caller caller)
      throws IOException {
    return read(mapping, name, encoding, body, caller, SheetImport::previewWith);
  }

  private <T> T read(
      String mapping,
      String name,
      Charset encoding,
      InputStream body,
      Caller caller,
      BiFunction<SheetImport, ErrorEditor, T> use)
      throws IOException {
    Mapping found = project.folder().mapping(mapping);
    HiddenColumns hidden = concealment.provenColumns(caller, found);
    Path file = Files.createTempFile("sluice-import", SheetFormat.of(name).ending());
    try {
      try (OutputStream out = Files.newOutputStream(file)) {
        if (ByteStreams.limit(body, LARGEST_UPLOAD + 1).transferTo(out) > LARGEST_UPLOAD) {
          throw SluiceException.invalid(
              name + " is larger than the limit of 1 GB. Use `sluice errors import` for it");
        }
      }
      return use.apply(
          new SheetImport(found, name, file, encoding),
          new ErrorEditor(project, found, caller.name(), hidden));
    } finally {
      Files.delete(file);
    }
  }
}
