package io.sluice.connectors.jsonl;

import io.sluice.connectors.jsonl.JsonLines.Member;
import io.sluice.core.input.values.StorableText;
import io.sluice.spi.source.FileRecords;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of a JSON Lines file. */
final class JsonRecords implements FileRecords {
  private final JsonLines lines;
  private final Map<String, Integer> fieldsByKey;
  private final @Nullable Member[] members;
  private @Nullable String fault;

  JsonRecords(JsonLines lines, Map<String, Integer> fieldsByKey, int fields) {
    this.lines = lines;
    this.fieldsByKey = fieldsByKey;
    this.members = new Member[fields];
  }

  @Override
  public boolean next() throws IOException {
    if (!lines.next()) {
      return false;
    }
    Arrays.fill(members, null);
    fault = null;
    for (Member member : lines.members()) {
      Integer field = fieldsByKey.get(member.key());
      if (field == null) {
        fault = "the key '" + member.key() + "' was added after the file's keys were read";
      } else if (members[field] != null) {
        fault = "the row has the key '" + member.key() + "' twice";
      } else {
        members[field] = member;
      }
      if (member.value() != null && !StorableText.isStorable(member.value())) {
        fault = StorableText.FAULT;
      }
    }
    if (!lines.isObject()) {
      fault = "the row is not one JSON object";
    }
    return true;
  }

  @Override
  public @Nullable String value(int field) {
    Member member = members[field];
    return member == null ? null : member.value();
  }

  @Override
  public boolean isTyped(int field) {
    Member member = members[field];
    return member != null && member.isNumber();
  }

  @Override
  public boolean isString(int field) {
    Member member = members[field];
    return member != null && member.isString();
  }

  @Override
  public @Nullable String malformed() {
    return fault == null ? null : fault + ": " + lines.text();
  }

  @Override
  public boolean lacksLineEnd() {
    return lines.lacksLineEnd();
  }

  @Override
  public long line() {
    return lines.number();
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
