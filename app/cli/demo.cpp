#include "app/cli/session.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/bundle/verify.h"
#include "core/terminal/plain_text.h"

#include <chrono>
#include <thread>

namespace nodgate::cli {
namespace {

/// Plays the user: it allows the release, and denies anything else with a note.
void answerForUser(rpc::Client& daemon, const Json& approval) {
    const std::string& id = approval["id"].str();
    const bool allow = approval["request"]["host"].str() == "releases.demo.test:443";
    const std::string note = allow ? "" : "Keep the source private.";
    print("  ┌ Waiting for approval: " + revealed(approval["summary"].str()) + "\n  │ " +
          approval["request"]["body_size"].dump() + " bytes, stopped by " + revealed(approval["rule"].str()) +
          "\n  └ The demo answers for you: nodgate " +
          (allow ? "approve " + id : "deny " + id + " --note '" + note + "'") + "\n");
    daemon.call("approval.answer",
                Json::object({{"approval", id}, {"verdict", allow ? "allow" : "deny"}, {"note", note}}));
}

void narrate(rpc::Client& daemon, const std::string& run) {
    terminal::PlainText plain;
    Json page = about(run);
    for (bool ended = false; !ended;) {
        // Read before the output, so that what led to a request is printed ahead of its card.
        const Json approvals = daemon.call("approval.list").head["approvals"];
        const rpc::Message output = daemon.call("run.output", page);
        page.set("after", output.head["cursor"]);
        print(plain.feed(output.body));
        ended = output.head["ended"].boolean();
        for (const Json& approval : approvals.items()) {
            if (approval["run"].str() == run) {
                answerForUser(daemon, approval);
            }
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
}

int runDemo(const Arguments& /*arguments*/) {
    rpc::Client daemon = connect("demo");
    const Json run = daemon.call("demo.start", Json::object({{"env", rpc::environmentToJson()}})).head;
    const std::string& id = run["id"].str();
    print("Run " + id +
          ": a scripted agent in the real sandbox, behind the real gate, with a local server.\n");
    narrate(daemon, id);
    if (const int status = awaitStatus(daemon, id); status != 0) {
        throw refused("the demo's agent ended with status " + std::to_string(status),
                      "Run `nodgate doctor`.");
    }
    print("\n$ nodgate diff " + id + "\n" +
          revealed(daemon.call("run.diff", about(id)).body, Layout::KeepLines));

    const fs::path file = fs::path(run["repo"].str()).parent_path() / "evidence.zip";
    daemon.call("run.export", about(id).set("path", file.string()));
    const bundle::Verification result = bundle::verifyBundle(file);
    if (result.status != bundle::Verification::Status::Sealed) {
        throw refused("the demo's bundle does not verify: " + result.problem);
    }
    print("\n$ nodgate export " + id + " -o " + file.string() + "\n$ nodgate verify " + file.string() +
          "\nSealed and whole: " + std::to_string(result.receipts) + " receipts, signed by " + result.signer +
          "\n");
    return 0;
}

const bool demoVerb =
    add({"demo", "", "Run an example from start to verified evidence, with no key or network", {}, runDemo});

} // namespace
} // namespace nodgate::cli
