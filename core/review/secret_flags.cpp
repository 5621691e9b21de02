#include "core/review/secret_flags.h"

#include "core/inspect/inspect.h"
#include "core/review/limits.h"

#include <algorithm>
#include <span>

namespace nodgate::review {
namespace {

using Lines = std::span<const AddedLine>;

/// Findings have no position, so a line is found by scanning less and less. Windows keep that cheap
/// in a large file, and overlap by more than a private key takes.
constexpr std::size_t windowLines = 1000;
constexpr std::size_t overlapLines = 100;

std::vector<Finding> secretsIn(Lines lines) {
    std::string text;
    for (const AddedLine& line : lines) {
        text += line.text;
    }
    if (text.size() > inspect::maxScanBytes) {
        return {{.kind = "unscannable"}};
    }
    std::vector<Finding> findings = inspect::scanText(text, "diff", {.entropy = false});
    std::erase_if(findings,
                  [](const Finding& found) { return found.kind != "secret" && found.kind != "unscannable"; });
    return findings;
}

/// The fewest lines from one end of `lines` that still hold a finding. All of them do.
Lines fewestWithSecret(Lines lines, bool fromStart) {
    const auto part = [&](std::size_t count) { return fromStart ? lines.first(count) : lines.last(count); };
    std::size_t enough = lines.size();
    for (std::size_t tooFew = 0; enough - tooFew > 1;) {
        const std::size_t middle = (tooFew + enough) / 2;
        (secretsIn(part(middle)).empty() ? tooFew : enough) = middle;
    }
    return part(enough);
}

std::string reasonFor(const Finding& finding, int line) {
    return "line " + std::to_string(line) +
           (finding.kind == "secret" ? " holds " + finding.detail : " could not be scanned for secrets");
}

} // namespace

std::vector<Flag> secretFlags(const std::vector<AddedLine>& lines) {
    std::vector<Flag> flags;
    for (Lines rest = lines; !rest.empty() && flags.size() < maxSecretFlags;) {
        const Lines window = rest.first(std::min(rest.size(), windowLines));
        if (secretsIn(window).empty()) {
            rest = rest.subspan(window.size() == rest.size() ? rest.size() : windowLines - overlapLines);
            continue;
        }
        const Lines upToSecret = fewestWithSecret(window, true);
        const Lines secret = fewestWithSecret(upToSecret, false);
        for (const Finding& finding : secretsIn(secret)) {
            flags.push_back({"secret", reasonFor(finding, secret.front().number)});
        }
        rest = rest.subspan(upToSecret.size());
    }
    flags.resize(std::min(flags.size(), maxSecretFlags));
    return flags;
}

} // namespace nodgate::review
