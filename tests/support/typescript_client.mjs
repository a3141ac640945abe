// Lists the tools and snapshots a page with the official TypeScript client. Prints what it got as JSON.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const [endpoint, url] = process.argv.slice(2);
const requestInit = { headers: { Authorization: `Bearer ${process.env.BEARER}` } };
const client = new Client({ name: "typescript-test", version: "1" });
await client.connect(new StreamableHTTPClientTransport(new URL(endpoint), { requestInit }));

const { tools } = await client.listTools();
await client.callTool({ name: "browser_navigate", arguments: { url } });
const { content } = await client.callTool({ name: "browser_snapshot", arguments: {} });
console.log(JSON.stringify({ tools: tools.map((tool) => tool.name), snapshot: JSON.parse(content[0].text) }));
await client.close();
