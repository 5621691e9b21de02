const page = await open("https://site.test/");
const downloads = [];
page.on("download", download => downloads.push(download));
for (let count = 1; count <= 17; ++count) {
  await page.evaluate(name => { made.download = name; made.click(); }, `file-${count}`);
  await until(() => downloads.length === count);
  say("began", count);
  // Chromium drops the eleventh download that a page starts within a second.
  await new Promise(resolve => setTimeout(resolve, 120));
}
say("the last:", await downloads[16].failure());
await typed.next();
