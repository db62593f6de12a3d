package io.sluice.connectors.remote;

class LocalStoreTest extends StoreContract {
  @Override
  String connection() {
    return null;
  }
}
