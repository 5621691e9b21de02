// Drives a stdio server with the official MCP SDK, and prints one line for each tool call.
// Usage: node sdk_client.mjs MODULES CALLS_JSON COMMAND...
import { createRequire } from "node:module";

const [modules, calls, command, ...args] = process.argv.slice(2);
const require = createRequire(`${modules}/`);
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env: process.env, maxBufferSize: 64 << 20 }));
console.log(`tools ${(await client.listTools()).tools.length}`);
for (const [name, input] of JSON.parse(calls)) {
    try {
        const { text } = (await client.callTool({ name, arguments: input })).content[0];
        console.log(`${name}: ${text.length} ${JSON.stringify(text.slice(0, 80))}`);
    } catch (error) {
        console.log(`${name}: ${error.message}`);
    }
}
await client.close();
