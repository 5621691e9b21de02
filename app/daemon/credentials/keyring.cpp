#include "app/daemon/credentials/keyring.h"

#include "core/base/text.h"
#include "runtimes/runtime/runtime.h"

#include <algorithm>

namespace nodgate::server {

void askKeyring(const runtime::Environment& environment, std::string_view type, Json members,
                Job::Done done) {
    // Any other kind of address has D-Bus start a program, or leave this machine.
    const std::vector<std::string> addresses =
        split(runtime::valueOf(environment, "DBUS_SESSION_BUS_ADDRESS"), ';');
    const auto local =
        std::ranges::find_if(addresses, [](const auto& each) { return each.starts_with("unix:"); });
    if (local == addresses.end()) {
        throw refused("there is no keyring here, since DBUS_SESSION_BUS_ADDRESS names no session bus",
                      "Work from a desktop session, or export the secret as a variable.");
    }
    const auto job = std::make_shared<std::optional<Job>>();
    job->emplace(
        "nodgate-broker", runtime::Environment{{"DBUS_SESSION_BUS_ADDRESS", *local}}, type,
        std::move(members),
        [job, done = std::move(done)](const Failure& failure, rpc::Message& reply) { done(failure, reply); });
}

} // namespace nodgate::server
