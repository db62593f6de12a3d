// Starts the mapping "sales" twice at the gateway HOST:PORT: by its message, and as a plain process.
const { Camunda8 } = require('@camunda8/sdk');
const { readFileSync } = require('node:fs');

async function main(address, tokenFile) {
  const zeebe = new Camunda8({
    ZEEBE_GRPC_ADDRESS: `grpc://${address}`,
    CAMUNDA_AUTH_STRATEGY: 'BASIC',
    CAMUNDA_BASIC_AUTH_USERNAME: 'sluice',
    CAMUNDA_BASIC_AUTH_PASSWORD: readFileSync(tokenFile, 'utf8').trim(),
  }).getZeebeGrpcApiClient();

  await zeebe.publishMessage({
    name: 'sales-arrived',
    correlationKey: '',
    timeToLive: 0,
    variables: { params: { how: 'message' } },
  });
  const { variables } = await zeebe.createProcessInstanceWithResult({
    bpmnProcessId: 'sales',
    variables: { params: { how: 'create-instance' } },
    requestTimeout: 60000,
  });
  console.log(`Run ${variables.runId}: ${variables.status}, ${variables.steps.s.inserted} inserted`);
  await zeebe.close();
}

main(process.argv[2], process.argv[3]).catch((error) => {
  console.error(error);
  process.exit(1);
});
