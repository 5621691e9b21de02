const page = await open("https://site.test/");
await page.setInputFiles("#file", "README.md");
say(await press(page, "#send"));

await page.goto("https://site.test/");
const tools = await page.context().newCDPSession(page);
const { result } = await tools.send("Runtime.evaluate", { expression: "file" });
fs.writeFileSync("/tmp/notes.txt", "by its path");
await tools.send("DOM.setFileInputFiles", { objectId: result.objectId, files: ["/tmp/notes.txt"] });
await press(page, "#send");

await page.goto("https://site.test/");
for (const link of ["#report", "#report", "#made"]) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(link)]);
  say(await download.failure() ?? fs.readFileSync(await download.path(), "utf8").trim());
}
