const page = await open("https://site.test/");
const tools = await page.context().newCDPSession(page);
await tools.send("Emulation.setDeviceMetricsOverride", { width: 1024, height: 1400, deviceScaleFactor: 1, mobile: false });
// Noise takes 3 KiB a row, so 4 MiB lie between 1,355 and 1,366 rows.
await page.evaluate(() => {
  document.body.innerHTML = "<canvas width=1024 height=1400 style='display: block'></canvas>";
  const picture = new ImageData(1024, 1400);
  picture.data.forEach((_, at) => { picture.data[at] = at % 4 === 3 ? 255 : Math.floor(Math.random() * 256); });
  document.querySelector("canvas").getContext("2d").putImageData(picture, 0, 0);
});
say("noisy");
await typed.next();
for (let height = 1355; height > 1345; --height)
  await tools.send("Page.captureScreenshot", { optimizeForSpeed: true, clip: { x: 0, y: 0, width: 1024, height, scale: 1 } });
await page.setContent("<title>Small</title>");
await tools.send("Emulation.setDeviceMetricsOverride", { width: 8, height: 8, deviceScaleFactor: 1, mobile: false });
say("small");
await typed.next();
