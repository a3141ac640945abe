// Signs in with the official TypeScript client. It prints the address to open and reads the one that the
// browser was sent back to; then it makes one call at once and one after the next line, and prints each outcome.
import { createInterface } from "node:readline";

import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";

const [endpoint, redirectUrl] = process.argv.slice(2);
const input = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const kept = {};
const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: "TypeScript client", redirect_uris: [redirectUrl] },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => void (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => void (kept.tokens = tokens),
  invalidateCredentials: () => void (kept.tokens = undefined),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
  redirectToAuthorization: (url) => void (kept.url = url),
};
const newTransport = () => new StreamableHTTPClientTransport(new URL(endpoint), { authProvider });
const newClient = () => new Client({ name: "typescript-test", version: "1" });

function refused(error) {
  if (!(error instanceof UnauthorizedError)) throw error;
  return "refused";
}

const first = newTransport();
await newClient().connect(first).catch(refused);
console.log(String(kept.url));
await first.finishAuth(new URL((await input.next()).value).searchParams);

const client = newClient();
await client.connect(newTransport());
const call = () =>
  client
    .callTool({ name: "browser_tab_list", arguments: {} })
    .then(({ content }) => content[0].text, refused);
console.log(await call());
await input.next();
console.log(await call());
await client.close();
