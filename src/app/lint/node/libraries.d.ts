// What the scripts for Node require. Each installs its own libraries, so these go unchecked here.
declare module "ajv";
declare module "@camunda/*";
declare module "@camunda8/sdk";
declare module "oidc-provider";
