package io.sluice.engine.contract;

enum Transport {
  GRPC,
  REST
}
