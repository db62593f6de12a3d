package io.sluice.core.delivery;

import org.jspecify.annotations.Nullable;

/**
 * Something that is to happen to a file once its load has committed.
 *
 * @param connection null for the files of this machine
 * @param from a loaded file's path, or an upload's ticket
 * @param loaded what a file to be archived was when it was read; null for an upload
 */
record FileMove(@Nullable String connection, String from, String to, @Nullable Loaded loaded) {
  record Loaded(String version, long size, String hash) {}
}
