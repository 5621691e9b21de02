const page = await open("https://site.test/");
await page.setViewportSize({ width: 3000, height: 200 });
await page.evaluate(() => q.animate({ marginLeft: ["0", "500px"] }, { duration: 1000, iterations: Infinity }));
say("open");
await typed.next();
