#include "core/bundle/verify.h"
#include "app/cli/bundle_frames.h"
#include "app/cli/signer_check.h"
#include "app/cli/verb.h"
#include "core/base/json.h"
#include "core/base/text.h"

namespace nodgate::cli {
namespace {

using bundle::Verification;

Json verificationAsJson(const Verification& result, const SignerCheck& signer) {
    const bool broken = result.status == Verification::Status::Broken;
    const char* whole = result.status == Verification::Status::Sealed ? "sealed" : "unsealed";
    Json outcome = Json::object({{"status", broken ? "broken" : whole},
                                 {"problem", broken ? Json(result.problem) : Json()},
                                 {"run", broken ? Json() : Json(result.run)},
                                 {"receipts", broken ? Json() : Json(result.receipts)},
                                 {"signer", result.signer.empty() ? Json() : Json(result.signer)}});
    const Json known = signer.describe(result.signer);
    for (const auto& [key, value] : known.members()) {
        outcome.set(key, value);
    }
    outcome.set("gaps", Json::strings(result.gaps));
    if (result.workflow) {
        outcome.set("kind", "workflow");
    }
    for (const auto& [key, value] : result.proof.members()) {
        outcome.set(key, value);
    }
    return outcome;
}

void printProof(const Json& proof) {
    const std::string& state = proof["state"].str();
    print(state == "running"
              ? ""
              : "The workflow " + std::string(state == "stopped" ? "was " : "") + revealed(state) + ".\n");
    Table rows;
    for (const Json& run : proof["runs"].items()) {
        rows.push_back({"", run["node"].str(),
                        "run " + run["run"].str() + " " + run["state"].str() + " as " +
                            run["identity"]["name"].str() + " (" + run["identity"]["tier"].str() +
                            ") in the " + run["runtime"].str() + " runtime"});
    }
    for (const Json& approval : proof["approvals"].items()) {
        rows.push_back({"", approval["node"].str(),
                        approval["by"].str() + " approved " + approval["artifact"].str() + " (SHA-256 " +
                            approval["sha256"].str().substr(0, 12) + "…)"});
    }
    printTable(rows);
}

void printWholeBundle(const Verification& result, const SignerCheck& signer) {
    const std::string what = (result.workflow ? "workflow " : "run ") + revealed(result.run) + ", " +
                             std::to_string(result.receipts) + " receipts";
    print(result.status == Verification::Status::Sealed
              ? "Sealed and whole: " + what + ".\n"
              : "Whole but not sealed: " + what + ". It was exported before the " +
                    (result.workflow ? "workflow" : "run") + " ended.\n");
    if (result.workflow) {
        printProof(result.proof);
    }
    print(signer.inWords(result.signer));
    for (const std::string& gap : result.gaps) {
        print("Warning: the seal records a gap. " + gap + "\n");
    }
}

int verifyFile(const Arguments& arguments) {
    const std::string& file = arguments.operands[0];
    const SignerCheck signer(arguments);
    bool otherSigner = false;
    const auto require = [&](const std::string& key) {
        otherSigner = true;
        signer.require(key);
        otherSigner = false;
    };
    BundleFrames frames;
    const Verification result =
        bundle::verifyBundle(file, require, arguments.has("frames") ? frames.reader() : nullptr);
    if (arguments.has("frames")) {
        frames.finish(result, verificationAsJson(result, signer));
    } else if (arguments.has("json")) {
        print(verificationAsJson(result, signer).dump() + "\n");
    } else if (result.status == Verification::Status::Broken) {
        throw refused(revealed(file + " does not verify: " + result.problem),
                      otherSigner ? "Do not rely on it, unless its sender confirms that key by another route."
                                  : "Do not rely on it. Ask its sender to export it again.");
    } else {
        printWholeBundle(result, signer);
    }
    return static_cast<int>(result.status);
}

const bool verifyVerb =
    add({"verify",
         "FILE.zip",
         "Check a bundle of evidence: 0 sealed and whole, 1 broken, 3 whole but not sealed",
         {{"key", "KEY", "Require this signer: a public key, or a file that holds one"},
          {"trusted", nullptr, "Require a signer that `nodgate signer ls` lists"},
          {"signers", "FILE", "Require a signer that this file lists, one key a line"},
          {"json", nullptr, "Print the result as JSON"},
          {"frames", nullptr, "Print the content and the result as frames, for the window"}},
         verifyFile});

} // namespace
} // namespace nodgate::cli
