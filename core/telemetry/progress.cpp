#include "core/telemetry/progress.h"

#include "core/base/error.h"

#include <algorithm>

namespace nodgate::telemetry {
namespace {

constexpr const char* progressFile = "progress.json";

Json figuresOf(const Progress& progress) {
    return Json::object({{"position", progress.position},
                         {"sent", progress.sent},
                         {"dropped", progress.dropped},
                         {"sent_ms", progress.sentMs},
                         {"error", progress.error},
                         {"error_ms", progress.errorMs}});
}

} // namespace

bool Progress::exists(const fs::path& folder) {
    return fs::exists(folder / progressFile);
}

Progress Progress::load(const fs::path& folder) {
    try {
        const Json json = Json::parse(readFile(folder / progressFile, 1 << 20));
        if (json["version"].integer() != 1) {
            throw refused(json["version"].integer() > 1 ? "a newer nodgate wrote it"
                                                        : "its version is not 1");
        }
        return {json["position"].integer(), json["sent"].integer(), json["dropped"].integer(),
                json["sent_ms"].integer(),  json["error"].str(),    json["error_ms"].integer()};
    } catch (const Error& error) {
        throw refused("cannot use " + (folder / progressFile).string() + ": " + error.what(),
                      "Remove it to go on from the newest receipt.");
    }
}

void Progress::save(const fs::path& folder) const {
    writeFileAtomically(folder / progressFile, figuresOf(*this).set("version", 1).dump());
}

Json Progress::status(std::int64_t end) const {
    return figuresOf(*this).set("backlog", end - std::min(std::max<std::int64_t>(position, 0), end));
}

} // namespace nodgate::telemetry
