#include "app/daemon/firewall/pin_store.h"

#include "app/daemon/storage/run_folder.h"
#include "core/base/error.h"

namespace nodgate::server {
namespace {

constexpr const char* pinsFile = "pins.json";
constexpr std::size_t largestPins = std::size_t{16} << 20;

} // namespace

Json loadPins(const Paths& paths) {
    try {
        return RunFolder(paths.data).load(pinsFile).members();
    } catch (const Error& error) {
        throw cannotStart("cannot read " + (paths.data / pinsFile).string() + ": " + error.what(),
                          "Restore it, or delete it to pin each server's tools anew.");
    }
}

void savePins(const Paths& paths, const std::string& server, const Json& pins) {
    const Json all = loadPins(paths).set(server, pins);
    if (all.dump().size() > largestPins) {
        throw refused("the tools of " + server +
                          " are pinned for this run only: all pins together would pass 16 MiB",
                      "Delete " + (paths.data / pinsFile).string() + " to start afresh.");
    }
    RunFolder(paths.data).save(pinsFile, all);
}

} // namespace nodgate::server
