#include "app/daemon/remote/lease.h"

#include "core/base/clock.h"
#include "core/base/digest.h"
#include "runtimes/far/far.h"

namespace nodgate::server {
namespace {

constexpr const char* leaseFile = "lease.json";

} // namespace

Lease Lease::create(const std::string& run, const std::string& target) {
    Lease lease{provider::Target::parse(target), run + "-" + randomHex(2), randomHex(far::tokenLength / 2)};
    lease.extend();
    return lease;
}

std::int64_t Lease::ttlSeconds() const {
    // A folder on the user's own machine costs nothing while a laptop sleeps; a pod or a sandbox does.
    constexpr std::int64_t hour = 3600;
    return target.scheme == "ssh" ? 7 * 24 * hour : hour;
}

void Lease::extend() {
    expiresMs = nowMs() + ttlSeconds() * 1000;
}

std::optional<Lease> Lease::load(const RunFolder& folder) {
    const Json stored = folder.load(leaseFile);
    if (stored.isNull()) {
        return std::nullopt;
    }
    Lease lease{provider::Target::parse(stored["target"].str()),
                stored["name"].str(),
                stored["token"].str(),
                stored["handle"].str(),
                stored["folder"].str(),
                stored["expires_ms"].integer()};
    for (const Json& each : stored["work"].items()) {
        lease.work.push_back({each["local"].str(), each["far"].str(), each["comes_back"].boolean(),
                              each["workspace"].boolean()});
    }
    return lease;
}

void Lease::save(const RunFolder& runFolder) const {
    Json folders = Json::array();
    for (const Mirrored& each : work) {
        folders.push(Json::object({{"local", each.local.string()},
                                   {"far", each.far.string()},
                                   {"comes_back", each.comesBack},
                                   {"workspace", each.workspace}}));
    }
    runFolder.save(leaseFile, Json::object({{"target", target.text()},
                                            {"name", name},
                                            {"token", token},
                                            {"handle", handle},
                                            {"folder", folder},
                                            {"expires_ms", expiresMs},
                                            {"work", folders}}));
}

void Lease::forget(const RunFolder& folder) {
    std::error_code ignored;
    fs::remove(folder.path() / leaseFile, ignored);
}

} // namespace nodgate::server
