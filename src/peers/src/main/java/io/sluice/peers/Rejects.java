package io.sluice.peers;

import java.io.PrintWriter;
import org.springframework.batch.core.SkipListener;

/** Keeps each skipped row with its reason, in a file as pgloader does. */
record Rejects(PrintWriter file) implements SkipListener<Sale, Sale> {
  @Override
  public void onSkipInRead(Throwable reason) {
    file.println(reason.getMessage());
  }

  @Override
  public void onSkipInProcess(Sale sale, Throwable reason) {
    file.println(sale + ": " + reason.getMessage());
  }

  @Override
  public void onSkipInWrite(Sale sale, Throwable reason) {
    onSkipInProcess(sale, reason);
  }
}
