const page = await open("https://site.test/");
const tools = await page.context().browser().newBrowserCDPSession();
say("open");
await typed.next();
const targets = tools.send("Target.getTargets");
say("asked");
say("title", (await targets).targetInfos.find(target => target.type === "page").title);
