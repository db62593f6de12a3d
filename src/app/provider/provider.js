// An OpenID Connect provider on loopback. It prints its address, reads the console's callback from its input,
// says when it is ready, and ends with its input. Whoever gives a name is signed in, with the groups after its plus signs.

import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import Provider from "oidc-provider";

/** @import { AddressInfo } from "node:net" */

const FORM = '<!doctype html><title>Provider</title><link rel="icon" href="data:,"><form><input name="account"></form>';

/** @type {(context: unknown, sub: string) => object} */
function findAccount(_, sub) {
  const [name, ...roles] = sub.split("+");
  return { accountId: sub, claims: () => ({ sub, preferred_username: name, realm: { roles } }) };
}

/** @type {(issuer: string, callback: string) => import("node:http").RequestListener} */
function listener(issuer, callback) {
  const provider = new Provider(issuer, {
    clients: [{ client_id: "sluice", client_secret: "camomile", redirect_uris: [callback] }],
    claims: { profile: ["preferred_username"], teams: ["realm"] },
    features: { devInteractions: { enabled: false } },
    pkce: { required: () => true },
    findAccount,
  });
  const handle = provider.callback();
  return async (request, response) => {
    // Its own pages would load a font from elsewhere.
    response.setHeader("Content-Security-Policy", "default-src 'none'; img-src data:");
    const url = new URL(request.url ?? "", issuer);
    const accountId = url.searchParams.get("account");
    if (!url.pathname.startsWith("/interaction/")) {
      handle(request, response);
    } else if (accountId === null) {
      response.setHeader("Content-Type", "text/html").end(FORM);
    } else {
      const grant = new provider.Grant({ accountId, clientId: "sluice" });
      grant.addOIDCScope("openid profile teams");
      await provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
    }
  };
}

const server = createServer((_, response) => response.writeHead(503).end());
await once(server.listen(0, "127.0.0.1"), "listening");
const issuer = `http://127.0.0.1:${/** @type {AddressInfo} */ (server.address()).port}`;
console.log(issuer);
for await (const callback of createInterface(process.stdin)) {
  server.removeAllListeners("request").on("request", listener(issuer, callback));
  console.log("ready");
}
process.exit();
