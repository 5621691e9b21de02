#include "core/bundle/verify.h"
#include "app/cli/bundle_frames.h"
#include "app/cli/verb.h"
#include "core/base/json.h"
#include "core/base/text.h"

namespace nodgate::cli {
namespace {

using bundle::Verification;

receipts::PublicKey expectedSigner(const std::string& textOrFile) {
    constexpr std::size_t maxKeyFileBytes = 4096;
    auto key = receipts::PublicKey::parse(cleanText(textOrFile));
    if (std::error_code missing; !key && fs::exists(textOrFile, missing)) {
        key = receipts::PublicKey::parse(cleanText(readFile(textOrFile, maxKeyFileBytes)));
    }
    if (!key) {
        throw badInput("--key \"" + elided(textOrFile, 200) +
                           "\" is neither a public key nor a file that holds one",
                       "Give what `nodgate key` prints on the signer's machine: ed25519: and 64 hex digits.");
    }
    return *key;
}

Json verificationAsJson(const Verification& result, bool signerChecked) {
    const bool broken = result.status == Verification::Status::Broken;
    const char* whole = result.status == Verification::Status::Sealed ? "sealed" : "unsealed";
    return Json::object({{"status", broken ? "broken" : whole},
                         {"problem", broken ? Json(result.problem) : Json()},
                         {"run", broken ? Json() : Json(result.run)},
                         {"receipts", broken ? Json() : Json(result.receipts)},
                         {"signer", result.signer.empty() ? Json() : Json(result.signer)},
                         {"signer_checked", signerChecked},
                         {"gaps", Json::strings(result.gaps)}});
}

void printWholeBundle(const Verification& result, bool signerChecked) {
    const std::string what =
        "run " + revealed(result.run) + ", " + std::to_string(result.receipts) + " receipts";
    print(result.status == Verification::Status::Sealed
              ? "Sealed and whole: " + what + ".\n"
              : "Whole but not sealed: " + what + ". It was exported before the run ended.\n");
    print("Signed by " + result.signer + "\n");
    print(signerChecked ? "That is the key you gave.\n"
                        : "The signer was not checked, and anyone can sign a bundle. Add --key with the key "
                          "that you expect.\n");
    for (const std::string& gap : result.gaps) {
        print("Warning: the seal records a gap. " + gap + "\n");
    }
}

int verifyFile(const Arguments& arguments) {
    const std::string& file = arguments.operands[0];
    const auto signer =
        arguments.has("key") ? std::optional(expectedSigner(arguments.value("key"))) : std::nullopt;
    BundleFrames frames;
    const Verification result =
        bundle::verifyBundle(file, signer, arguments.has("frames") ? frames.reader() : nullptr);
    if (arguments.has("frames")) {
        frames.finish(result, verificationAsJson(result, signer.has_value()));
    } else if (arguments.has("json")) {
        print(verificationAsJson(result, signer.has_value()).dump() + "\n");
    } else if (result.status == Verification::Status::Broken) {
        throw refused(revealed(file + " does not verify: " + result.problem),
                      "Do not rely on it. Ask its sender to export it again.");
    } else {
        printWholeBundle(result, signer.has_value());
    }
    return static_cast<int>(result.status);
}

const bool verifyVerb =
    add({"verify",
         "FILE.zip",
         "Check a bundle of evidence: 0 sealed and whole, 1 broken, 3 whole but not sealed",
         {{"key", "KEY", "Require this signer: a public key, or a file that holds one"},
          {"json", nullptr, "Print the result as JSON"},
          {"frames", nullptr, "Print the content and the result as frames, for the window"}},
         verifyFile});

} // namespace
} // namespace nodgate::cli
