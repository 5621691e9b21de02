const page = await open("https://site.test/");
const tools = await page.context().newCDPSession(page);
const { result } = await tools.send("Runtime.evaluate", { expression: "file" });
const give = files => tools.send("DOM.setFileInputFiles", { objectId: result.objectId, files })
  .then(() => "taken", error => error.message.includes("1 GiB and 10000 files") ? "refused" : error.message);
function sparse(size) {
  fs.writeFileSync(`/tmp/${size}`, "");
  fs.truncateSync(`/tmp/${size}`, size);
  return `/tmp/${size}`;
}
say("bytes:", await give([sparse(2 ** 30 + 1)]), await give([sparse(1)]), await give([sparse(2 ** 30)]));
say("files:", await give(Array(9999).fill(sparse(0))), await give([sparse(0)]));

await page.evaluate(() => {
  const piece = new Blob([new Uint8Array(16 << 20)]);
  made.href = URL.createObjectURL(new Blob([...Array(64).fill(piece), "x"]));
});
const [download] = await Promise.all([page.waitForEvent("download"), page.click("#made")]);
say("download:", await download.failure());
