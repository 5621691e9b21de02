#include "app/cli/bundle_frames.h"

#include "app/cli/verb.h"
#include "core/bundle/format.h"
#include "core/rpc/message.h"

namespace nodgate::cli {
namespace {

/// How much of a file is passed on. The rest is verified all the same.
std::size_t shownLimit(const std::string& name) {
    return std::size_t{name == bundle::receiptsName ? 128U
                       : name.starts_with(bundle::policyFolder) || name.starts_with(bundle::artifactFolder)
                           ? 1U
                           : 16U}
           << 20;
}

void printFrame(const Json& head, std::string_view body = {}) {
    std::string frame;
    rpc::encode(frame, head, body);
    print(frame);
}

} // namespace

bundle::Reader BundleFrames::reader() {
    return
        [this](const std::string& name, std::string_view bytes, double share) { take(name, bytes, share); };
}

void BundleFrames::take(const std::string& name, std::string_view bytes, double share) {
    constexpr std::size_t mostFiles = 32;
    if (const int percent = static_cast<int>(share * 100); percent != std::exchange(m_percent, percent)) {
        printFrame(Json::object({{"type", "progress"}, {"percent", percent}}));
    }
    const bool surplus =
        (name.starts_with(bundle::policyFolder) || name.starts_with(bundle::artifactFolder)) &&
        !m_taken.contains(name) && m_taken.size() >= mostFiles;
    if (name == bundle::reportName || name.starts_with(bundle::runFolder) ||
        name.starts_with(bundle::screenshotFolder) || surplus) {
        return;
    }
    std::size_t& taken = m_taken[name];
    if (taken <= shownLimit(name)) {
        const std::string_view part = bytes.substr(0, shownLimit(name) - taken);
        taken += bytes.size();
        printFrame(Json::object({{"type", "content"}, {"name", name}, {"cut", part.size() < bytes.size()}}),
                   name == bundle::transcriptName ? textOfCast(part) : std::string(part));
    }
}

std::string BundleFrames::textOfCast(std::string_view bytes) {
    std::string text;
    for (std::size_t end = 0; (end = bytes.find('\n')) != std::string_view::npos;
         bytes.remove_prefix(end + 1)) {
        m_castLine += bytes.substr(0, end);
        try {
            const Json event = Json::parse(m_castLine);
            if (event.items().size() == 3 && event.items()[1].str() == "o") {
                text += m_plain.feed(event.items()[2].str());
            }
        } catch (const Error&) {
            text += "\n[a line of the transcript cannot be read]\n";
        }
        m_castLine.clear();
    }
    m_castLine += bytes;
    return text;
}

void BundleFrames::finish(const bundle::Verification& result, Json outcome) {
    Json files = Json::array();
    for (const bundle::Verification::File& file : result.files) {
        files.push(Json::object({{"name", file.name},
                                 {"bytes", file.bytes},
                                 {"problem", file.problem.empty() ? Json() : Json(file.problem)}}));
    }
    printFrame(Json::object({{"type", "content"}, {"name", bundle::transcriptName}}), m_plain.finish());
    outcome.set("type", "result").set("record", result.record).set("files", files);
    printFrame(outcome.set("sound_receipts", result.soundReceipts));
}

} // namespace nodgate::cli
