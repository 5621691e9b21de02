// What a test's script in a browser run starts with.
import fs from "node:fs";
import readline from "node:readline";
import { spawn } from "node:child_process";
import { createRequire } from "node:module";

// The run holds the node_modules of Playwright MCP.
const require = createRequire(fs.realpathSync("/nodgate/tools/playwright-mcp"));
const say = (...words) => console.log(words.join(" "));
const typed = readline.createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const until = async condition => {
  while (!await condition()) await new Promise(resolve => setTimeout(resolve, 30));
};

async function open(url) {
  const browser = await require("playwright-core").chromium.connectOverCDP(process.env.NODGATE_CDP_URL);
  const context = browser.contexts()[0];
  context.setDefaultTimeout(0);
  const page = context.pages()[0];
  await page.goto(url);
  return page;
}

async function press(page, button) {
  await Promise.all([page.waitForNavigation(), page.click(button)]);
  return page.innerText("body");
}

async function playwrightMcp() {
  const server = spawn("playwright-mcp", { stdio: ["pipe", "pipe", "inherit"] });
  const lines = readline.createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const send = message => server.stdin.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");
  let id = 0;
  const ask = async (method, params) => {
    send({ id: ++id, method, params });
    for (;;) {
      const reply = JSON.parse((await lines.next()).value);
      if (reply.id === id && !reply.method) return reply.result ?? reply.error;
    }
  };
  await ask("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } });
  send({ method: "notifications/initialized" });
  return async (name, input = {}) => {
    const result = await ask("tools/call", { name, arguments: input });
    if (result.isError || !result.content) throw new Error(JSON.stringify(result));
    return result.content.map(part => part.text).join("\n");
  };
}
