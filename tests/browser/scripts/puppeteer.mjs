const base = process.env.NODGATE_CDP_URL;
require("node:http").createServer((request, reply) => {
  reply.setHeader("Content-Type", "text/html");
  reply.end("<title>Mine</title>" + "<div>".repeat(100));
}).listen(3000);
const puppeteer = require("puppeteer-core");
const first = await puppeteer.connect({ browserURL: base });
const second = await puppeteer.connect({ browserWSEndpoint: process.env.NODGATE_CDP_WS_URL });
const page = await first.newPage();
page.setDefaultTimeout(0);
await page.goto("http://localhost:3000/");
const tools = await page.createCDPSession();
say("deep", JSON.stringify(await tools.send("DOM.getDocument", { depth: -1 })).split("DIV").length);
say("page", await page.evaluate(url => new Promise(done => {
  Object.assign(new WebSocket(url), { onopen: () => done("in"), onerror: () => done("out") });
}), process.env.NODGATE_CDP_WS_URL));
const fault = promise => promise.then(() => "passed", error => error.message);
say(await fault(page.goto("file:///etc/os-release")));
say(await fault(tools.send("Extensions.loadUnpacked", { path: "/tmp" })));
say(await fault(tools.send("DOM.setFileInputFiles", { nodeId: 1, files: ["/tmp/absent"] })));
await first.close();

const listed = (await (await fetch(base + "/json/list")).json()).find(each => each.url.includes("3000"));
const { ws } = require("playwright-core/lib/utilsBundle");
const socket = new ws(listed.webSocketDebuggerUrl);
await new Promise(done => socket.once("open", done));
const exchange = text => new Promise(done => { socket.once("message", done); socket.send(text); });
say(await exchange("{"));
say(await exchange('{"id":7,"method":"Runtime.evaluate","params":{"expression":"document.title"}}'));
const made = await (await fetch(base + "/json/new?about:blank", { method: "PUT" })).json();
say(await (await fetch(base + "/json/close/" + made.id)).text());
say((await second.version()).split("/")[0]);

// A session that asks for download events hears them, up to the refusal of the seventeenth.
// Nobody answers these downloads' cards. Chromium starts ten a second at most.
// Each client is a browser target, and Puppeteer takes the first that it knows, even one that has left.
const third = await puppeteer.connect({ browserURL: base });
const blank = await third.newPage();
const whole = await third.target().createCDPSession();
await whole.send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath: "/tmp", eventsEnabled: true });
let begun = 0;
let canceled = false;
whole.on("Browser.downloadWillBegin", () => ++begun);
whole.on("Browser.downloadProgress", event => canceled ||= event.state === "canceled");
for (let asked = 1; asked <= 17; ++asked) {
  await blank.evaluate("Object.assign(document.createElement('a'), { href: 'data:,x', download: 'x.txt' }).click()");
  await until(() => begun >= asked);
  await new Promise(done => setTimeout(done, 120));
}
await until(() => canceled);
