// Starts the mapping "sales" twice, by its message and as a plain process, and waits for the second to end.
// Arguments: rest or grpc, the engine's address for that, and the file that has its token.
const { readFileSync } = require("node:fs");
const { Camunda8 } = require("@camunda8/sdk");

const message = { name: "sales-arrived", correlationKey: "", timeToLive: 0 };

/** @typedef {{ variables: { runId: string, status: string, steps: { s: { inserted: number } } } }} Ended */

/** @type {Record<string, (address: string, credentials: object, variables: (how: string) => object) => Promise<Ended>>} */
const transports = {
  async rest(address, credentials, variables) {
    const client = new Camunda8({ ...credentials, ZEEBE_REST_ADDRESS: address }).getCamundaRestClient();
    await client.publishMessage({ ...message, variables: variables("message") });
    return client.createProcessInstanceWithResult({
      processDefinitionId: "sales",
      variables: variables("create-instance"),
      requestTimeout: 60000,
    });
  },

  async grpc(address, credentials, variables) {
    const settings = { ...credentials, ZEEBE_GRPC_ADDRESS: address.replace("http:", "grpc:") };
    const client = new Camunda8(settings).getZeebeGrpcApiClient();
    await client.publishMessage({ ...message, variables: variables("message") });
    const result = await client.createProcessInstanceWithResult({
      bpmnProcessId: "sales",
      variables: variables("create-instance"),
      requestTimeout: 60000,
    });
    await client.close();
    return result;
  },
};

/** @param {string[]} words */
async function main([transport, address, tokenFile]) {
  const credentials = {
    CAMUNDA_AUTH_STRATEGY: "BASIC",
    CAMUNDA_BASIC_AUTH_USERNAME: "sluice",
    CAMUNDA_BASIC_AUTH_PASSWORD: readFileSync(tokenFile, "utf8").trim(),
  };
  const { variables } = await transports[transport](address, credentials, (how) => ({
    params: { how: `${transport} ${how}` },
  }));
  console.log(`Run ${variables.runId}: ${variables.status}, ${variables.steps.s.inserted} inserted`);
}

main(process.argv.slice(2)).catch((error) => {
  console.error(error);
  process.exit(1);
});
