const page = await open("https://site.test/");
await page.setInputFiles("#file", "README.md");
say(await press(page, "#send"));
say((await page.goto("https://other.test/")).status());
say(JSON.stringify(process.env), await (await fetch(process.env.NODGATE_CDP_URL + "/json/version")).text());
