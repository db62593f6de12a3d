package io.sluice.core.input.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourceFilesTest {
  @TempDir Path project;

  @BeforeEach
  void writeFiles() throws IOException {
    Files.createDirectories(project.resolve("in/old.csv"));
    for (String name :
        List.of("b.csv", "a.csv", "a[1].txt", ".a.csv", "~$a.csv", "old.csv/c.csv", "a1.txt")) {
      Files.writeString(project.resolve("in").resolve(name), "abc");
    }
  }

  private List<String> matching(String glob) {
    return SourceFiles.matching(project, glob).stream().map(SourceFile::path).toList();
  }

  @Test
  void aGlobGivesVisibleFilesInNameOrder() {
    assertThat(matching("in/*.csv")).containsExactly("in/a.csv", "in/b.csv");
    assertThat(matching("./i?/{b,c}.csv")).containsExactly("in/b.csv");
    assertThat(matching(project + "/in/b.*")).containsExactly("in/b.csv");
    assertThat(matching("in/**/*.csv")).containsExactly("in/a.csv", "in/b.csv", "in/old.csv/c.csv");
    assertThat(matching("**.csv")).isEqualTo(matching("in/**/*.csv"));
    assertThat(matching("nowhere/*.csv")).isEmpty();
    assertThat(matching("in/missing.csv")).isEmpty();
  }

  @Test
  void aLinkedFolderIsEnteredByNameButNeverInACircle() throws IOException {
    Files.createSymbolicLink(project.resolve("in/again"), project.resolve("in"));
    assertThat(matching("in/*/b.csv")).containsExactly("in/again/b.csv");
    assertThat(matching("in/**/b.csv")).containsExactly("in/b.csv");
    assertThat(matching("*/a.csv/x")).isEmpty();
  }

  @Test
  void aRealNameWinsOverItsReadingAsAGlob() {
    assertThat(matching("in/a[1].txt")).containsExactly("in/a[1].txt");
    assertThatThrownBy(() -> matching("in/a[1")).hasMessageContaining("not a valid glob");
  }

  @Test
  void aFileStillBeingWrittenIsNotSettled() throws IOException {
    Files.setLastModifiedTime(
        project.resolve("in/b.csv"), FileTime.from(Instant.now().minus(Duration.ofHours(2))));
    assertThat(SourceFiles.settled(SourceFiles.matching(project, "in/*.csv"), Duration.ofHours(1)))
        .extracting(SourceFile::path)
        .containsExactly("in/b.csv");
  }

  @Test
  void theContentHashIsSha256() {
    assertThat(SourceFiles.matching(project, "in/a.csv").get(0).contentHash())
        .isEqualTo("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  }
}
