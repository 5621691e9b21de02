#include "core/skills/scan.h"

#include "core/base/text.h"
#include "core/injection/injection.h"

#include <algorithm>
#include <mutex>

namespace nodgate::skills {
namespace {

/// A tenth of compressed data is control bytes. A few of them must not hide a text from the scan.
bool isBinary(std::string_view text) {
    const auto control = std::ranges::count_if(
        text, [](unsigned char byte) { return byte < ' ' && byte != '\n' && byte != '\r' && byte != '\t'; });
    return static_cast<std::size_t>(control) > text.size() / 20;
}

std::vector<Finding> scanFiles(const Package& package, const Manifest& manifest) {
    // A skill is addressed to the agent: it may ask for work, but not for harm.
    std::vector<Finding> all = injection::scanMessage(manifest.description(), "the description");
    for (const auto& [path, file] : package) {
        const std::string text = cleanText(file.bytes);
        if (toLower(path).ends_with(".md") || (path != manifestFile && !isBinary(text))) {
            for (Finding& finding : injection::scanMessage(text, path)) {
                finding.where = path;
                all.push_back(std::move(finding));
            }
        }
    }
    return all;
}

} // namespace

std::vector<Finding> scanPackage(const Package& package, const Manifest& manifest) {
    static std::mutex mutex;
    static std::map<std::string, std::vector<Finding>> scanned;
    const std::string digest = manifest.digest();
    if (const std::lock_guard lock(mutex); scanned.contains(digest)) {
        return scanned.at(digest);
    }
    std::vector<Finding> findings = scanFiles(package, manifest);
    const std::lock_guard lock(mutex);
    return scanned[digest] = std::move(findings);
}

std::string findingsInWords(const std::vector<Finding>& findings) {
    constexpr std::size_t mostNamed = 5;
    std::vector<std::string> named;
    for (std::size_t index = 0; index < std::min(findings.size(), mostNamed); ++index) {
        named.push_back(findings[index].id + " in " + findings[index].where + " (" + findings[index].detail +
                        ")");
    }
    return join(named, "; ") + (findings.size() > mostNamed ? "; and more" : "");
}

} // namespace nodgate::skills
