// Drives the mock with the services' own SDKs, over the routes that nodgate's adapters use.
// Usage: node sdks.mjs FOLDER_WITH_NODE_MODULES
import assert from "node:assert/strict";
import { createRequire } from "node:module";

for (const name of ["E2B_API_URL", "E2B_SANDBOX_URL", "DAYTONA_API_URL"]) {
    assert.match(process.env[name], /^http:\/\/127\.0\.0\.1:/);
}
const require = createRequire(`${process.argv[2]}/`);

async function e2b() {
    const { Sandbox, AuthenticationError } = require("e2b");
    await assert.rejects(Sandbox.create({ apiKey: `e2b_${"0".repeat(40)}` }), AuthenticationError);
    await assert.rejects(Sandbox.create("absent"), /not found/);
    const metadata = { "nodgate-run": "sdk" };
    const sandbox = await Sandbox.create({ metadata, timeoutMs: 300_000, allowInternetAccess: false });
    const listed = async (wanted) => (await Sandbox.list({ query: { metadata: wanted } }).nextItems()).length;
    assert.deepEqual([await listed(metadata), await listed({ "nodgate-run": "other" })], [1, 0]);
    assert.equal((await sandbox.getInfo()).memoryMB, 512);
    await sandbox.setTimeout(400_000);

    await sandbox.files.write("/home/user/note", "kept");
    await sandbox.commands.run("mkdir /made", { user: "root" });
    await assert.rejects(sandbox.commands.run("echo no >&2; exit 3"), { exitCode: 3, stderr: "no\n" });
    const reading = await sandbox.commands.run("head -n 1", { background: true, stdin: true });
    await sandbox.commands.sendStdin(reading.pid, "typed\n");
    assert.equal((await reading.wait()).stdout, "typed\n");

    const copy = await Sandbox.create((await sandbox.createSnapshot()).snapshotId, { timeoutMs: 300_000 });
    assert.equal((await copy.commands.run("cat note")).stdout, "kept");
    assert.deepEqual([await copy.kill(), await sandbox.kill(), await sandbox.kill()], [true, true, false]);
}

async function daytona() {
    const { Daytona, DaytonaAuthenticationError } = require("@daytonaio/sdk");
    const client = (more) => new Daytona({ apiUrl: process.env.DAYTONA_API_URL, useDeprecatedPolling: true, ...more });
    await assert.rejects(client({ apiKey: "wrong" }).create(), DaytonaAuthenticationError);
    const service = client();
    await assert.rejects(service.create({ snapshot: "absent" }), /not found/);
    const labels = { "nodgate-run": "sdk" };
    const sandbox = await service.create({ name: "one", labels, networkBlockAll: true, ttlMinutes: 5, ephemeral: true });
    const listed = [];
    for await (const found of service.list({ labels: { "nodgate-run": "sdk" } })) {
        listed.push(found.id);
    }
    assert.deepEqual(listed, [(await service.get("one")).id]);
    await sandbox.setTtl(6);
    await sandbox.setAutostopInterval(6);
    await sandbox.refreshActivity();

    await sandbox.fs.uploadFile(Buffer.from("kept"), "/home/user/note");
    const failed = await sandbox.process.executeCommand("echo no >&2; exit 3");
    assert.deepEqual([failed.exitCode, failed.result], [3, "no\n"]);
    await sandbox.process.apiClient.createPtySession({ id: "terminal", lazyStart: true });
    let screen = "";
    let shown;
    const answered = new Promise((resolve) => (shown = resolve));
    const terminal = await sandbox.process.connectPty("terminal", {
        onData: (bytes) => (screen += Buffer.from(bytes)).includes("<42>") && shown(),
    });
    await terminal.sendInput('echo "<$((6 * 7))>"\n');
    await answered;
    await terminal.sendInput("exit 4\n");
    assert.equal((await terminal.wait()).exitCode, 4);

    await sandbox.createSnapshot("saved");
    assert.equal((await service.snapshot.get("saved")).state, "active");
    const copy = await service.create({ snapshot: "saved", networkBlockAll: true });
    assert.equal((await copy.process.executeCommand("cat note")).result, "kept");
    await copy.delete();
    await sandbox.delete();
}

for (const service of [e2b, daytona]) {
    await service();
    console.log(service.name);
}
