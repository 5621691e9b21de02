// Saving the machine of a remote run with its provider.

#include "app/daemon/environment.h"
#include "app/daemon/methods/methods.h"
#include "app/daemon/remote/provider_call.h"
#include "core/base/text.h"

namespace nodgate::server {
namespace {

constexpr int snapshotSeconds = 900;

void askForSnapshot(const Lease& lease, const runtime::Environment& environment, const Call& call) {
    // The provider's call keeps itself until it has answered.
    const auto provider = std::make_shared<std::optional<ProviderCall>>();
    const auto answered = [provider, call, scheme = lease.target.scheme](
                              const Failure& failure, int /*status*/, const std::string& output) {
        loop::post([provider] { provider->reset(); });
        call.attempt([&] {
            if (failure) {
                throw refused(failure->what(), failure->remedy());
            }
            const std::string name = Json::parse(output)["snapshot"].str();
            if (name.empty() || name.size() > 1000 || revealed(name) != name) {
                throw refused("the provider of " + scheme + ":// gave no name for its snapshot",
                              "docs/providers.md says what `snapshot` must print.");
            }
            call.reply(Json::object({{"snapshot", name}}));
        });
    };
    provider->emplace(lease, environment,
                      ProviderCall::Request{.words = {"snapshot"}, .seconds = snapshotSeconds}, answered);
}

void takeSnapshot(const Invocation& in) {
    in.requirePerson();
    Run& run = in.run();
    const std::optional<Lease> lease = run.running() ? Lease::load(run.folder()) : std::nullopt;
    if (!lease) {
        throw refused("run " + run.id() + " has no remote machine that is running",
                      "`nodgate checkpoints " + run.id() + "` lists the saved states of its workspace.");
    }
    const auto ask = [held = *lease, environment = environmentFromJson(in.params["env"]),
                      call = in.call](const Outcome& /*after*/) {
        call.attempt([&] { askForSnapshot(held, environment, call); });
    };
    run.amend({.kind = "link",
               .summary = "Asking " + lease->target.text() + " for a snapshot of the run's machine",
               .by = in.connection.identity},
              ask, [call = in.call](const Failure& failure) { call.finish(failure); });
}

} // namespace

MethodTable snapshotMethods() {
    return {{"run.snapshot", takeSnapshot}};
}

} // namespace nodgate::server
