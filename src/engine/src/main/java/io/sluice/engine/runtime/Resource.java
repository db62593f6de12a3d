package io.sluice.engine.runtime;

import com.google.common.hash.Hashing;

/** A file in a deployment. */
public final class Resource {
  final String name;
  final byte[] content;
  final String checksum;

  public Resource(String name, byte[] content) {
    this.name = name;
    this.content = content;
    this.checksum = Hashing.sha256().hashBytes(content).toString();
  }

  boolean isForm() {
    return name.endsWith(".form");
  }
}
