package io.sluice.connectors.cobol;

import java.util.ArrayList;
import java.util.List;

/**
 * How the four bytes before a record give its length. Mainframes, transfer programs and compilers
 * for other machines do not agree on it.
 *
 * @param position of the two bytes with the length; the other two are zero
 * @param inBlocks whether runs of records have such a word before them too
 */
record Descriptor(int position, boolean bigEndian, boolean countsItself, boolean inBlocks) {
  static final int BYTES = 4;
  private static final Descriptor STANDARD = new Descriptor(0, true, true, false);

  /** The first whose lengths lead from one word to the next; failing that, the standard. */
  static Descriptor of(byte[] head, boolean isWholeFile) {
    List<Descriptor> known = new ArrayList<>(List.of(new Descriptor(0, true, true, true)));
    for (int variant = 0; variant < 8; variant++) {
      known.add(new Descriptor(variant & 2, variant < 4, variant % 2 == 0, false));
    }
    return known.stream()
        .filter(descriptor -> descriptor.chains(head, 0, head.length, isWholeFile))
        .findFirst()
        .orElse(STANDARD);
  }

  private boolean chains(byte[] bytes, int start, int end, boolean exactly) {
    int at = start;
    while (at + BYTES <= end) {
      int length = length(bytes, at);
      int next = at + BYTES + length;
      if (length <= 0 || (!exactly && at == start && next > end)) {
        return false;
      }
      if (inBlocks && next <= end && !STANDARD.chains(bytes, at + BYTES, next, true)) {
        return false;
      }
      at = next;
    }
    return at == end || !exactly;
  }

  /** The bytes that follow the word; negative if it is none. */
  int length(byte[] bytes, int at) {
    if (bytes[at + 2 - position] != 0 || bytes[at + 3 - position] != 0) {
      return -1;
    }
    int first = bytes[at + position] & 0xff;
    int second = bytes[at + position + 1] & 0xff;
    return (bigEndian ? first << 8 | second : second << 8 | first) - (countsItself ? BYTES : 0);
  }
}
