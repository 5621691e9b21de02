const first = await open("about:blank");
const page = await first.context().browser().newPage();
page.setDefaultTimeout(0);
await page.goto("https://site.test/");
say(await press(page, "#login"));
await page.goto("https://site.test/");
const [download] = await Promise.all([page.waitForEvent("download"), page.click("#report")]);
say(fs.readFileSync(await download.path(), "utf8"));
say((await page.goto("https://other.test/")).status());
