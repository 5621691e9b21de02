// Drives a stdio server with the official MCP SDK, which passes it only a few variables unless told more.
// Prints the tools' names, then one line of JSON for each call. It ends with status 1 at a protocol error.
// Usage: node sdk_session.mjs MODULES CALLS_JSON COMMAND...
import { createRequire } from "node:module";

const [modules, calls, command, ...args] = process.argv.slice(2);
const require = createRequire(`${modules}/`);
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

const env = process.env.NODGATE_RUN ? {} : { NODGATE_HOME: process.env.NODGATE_HOME };
const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env }));
console.log(JSON.stringify((await client.listTools()).tools.map((tool) => tool.name)));
for (const [name, input] of JSON.parse(calls)) {
    const result = await client.callTool({ name, arguments: input });
    console.log(JSON.stringify({ failed: result.isError, ...JSON.parse(result.content[0].text) }));
}
await client.close();
