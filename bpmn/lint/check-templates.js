// Checks the element templates named on the command line against Camunda's JSON schema.
const { readFileSync } = require("node:fs");
const Ajv = require("ajv");
const schema = require("@camunda/zeebe-element-templates-json-schema/resources/schema.json");

const validate = new Ajv({ strict: false, validateFormats: false }).compile(schema);
for (const file of process.argv.slice(2)) {
  if (!validate(JSON.parse(readFileSync(file, "utf8")))) {
    for (const error of validate.errors) {
      console.error(`${file}: ${error.instancePath} ${error.message}`);
    }
    process.exitCode = 1;
  }
}
