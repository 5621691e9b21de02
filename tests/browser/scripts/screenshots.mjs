const page = await open("https://site.test/");
say("open");
await typed.next();
const tools = await page.context().newCDPSession(page);
await tools.send("Emulation.setDeviceMetricsOverride", { width: 120, height: 8, deviceScaleFactor: 1, mobile: false });
for (let width = 1; width <= 101; ++width)
  await tools.send("Page.captureScreenshot", { clip: { x: 0, y: 0, width, height: 1, scale: 1 } });
say("many");
await typed.next();
