// nodgate-courier: takes receipts to one other system. Whatever that system does holds up this process alone.

#include "app/courier/rounds.h"
#include "core/webhooks/notice.h"
#include "runtimes/dialing/access.h"

#include <sys/resource.h>

#include <csignal>
#include <cstdio>

namespace nodgate::courier {
namespace {

/// Each with its kind.
using Destinations = std::vector<std::pair<std::string, std::unique_ptr<Destination>>>;

/// It can read the receipts, but neither the signing key nor another destination's secret.
void confineFor(const Json& job) {
    const std::string& database = job["database"].str();
    confine::WorkerAccess access;
    if (!job["destinations"].items().at(0).has("file")) {
        dialing::keepResolverSettings();
        access = dialing::neededAccess();
        access.files.read.emplace_back("/etc/ssl/openssl.cnf");
    }
    access.files.read.insert(access.files.read.end(), {database, database + "-wal", database + "-shm"});
    access.files.write = {job["folder"].str()};
    confine::confineWorker(access);
}

std::unique_ptr<Destination> destinationOf(const Json& settings) {
    const std::string& kind = settings["kind"].str();
    return kind == "webhook" ? webhook(settings) : kind == "ocsf" ? eventFile(settings) : collector(settings);
}

void sendOnce(Destination& destination, const Parcel& parcel) {
    const Attempt attempt = destination.send(parcel);
    if (attempt.next != Attempt::Next::GoOn || !attempt.error.empty()) {
        throw refused(attempt.error.empty() ? "the file was moved while it was written" : attempt.error);
    }
}

Json exportChains(const Json& job, const Destinations& destinations) {
    Json counts = Json::object();
    telemetry::Reader reader(job["database"].str());
    for (const auto& entry : destinations) {
        Destination& destination = *entry.second;
        std::int64_t count = 0;
        for (const Json& chain : job["chains"].items()) {
            reader.readChain(chain.str(), [&](const std::vector<telemetry::Entry>& entries) {
                if (const std::optional<Parcel> parcel = destination.pack(entries)) {
                    sendOnce(destination, *parcel);
                    count += parcel->count;
                }
            });
        }
        counts.set(entry.first == "ocsf" ? "events" : entry.first, count);
    }
    return counts;
}

Json work(rpc::Channel& daemon, const Json& job) {
    Destinations destinations;
    for (const Json& settings : job["destinations"].items()) {
        destinations.emplace_back(settings["kind"].str(), destinationOf(settings));
    }
    confineFor(job);
    if (job["type"].str() == "export") {
        return exportChains(job, destinations);
    }
    Destination& destination = *destinations.at(0).second;
    if (job["type"].str() == "test") {
        const auto notice = webhooks::Notice::ofTest();
        sendOnce(destination, {notice.body(), 1, 0, notice.id, notice.timeMs});
    } else {
        makeRounds(daemon, destination, job["database"].str(), job["folder"].str());
    }
    return Json::object();
}

Json answer(rpc::Channel& daemon, const Json& job) {
    try {
        return Json::object({{"type", "done"}, {"result", work(daemon, job)}});
    } catch (const std::exception& error) {
        return Json::object({{"type", "failed"}, {"error", rpc::errorToJson(error)}});
    }
}

} // namespace
} // namespace nodgate::courier

int main() {
    using namespace nodgate;
    // Runs come first where the processor is short.
    ::setpriority(PRIO_PROCESS, 0, 5);
    std::signal(SIGXFSZ, SIG_IGN);
    bool started = false;
    try {
        rpc::Channel daemon{Fd(rpc::inheritedChannel)};
        if (const std::optional<rpc::Message> job = daemon.receive()) {
            started = true;
            daemon.send(courier::answer(daemon, job->head));
        }
        return 0;
    } catch (const std::exception& error) {
        if (!started) { // Otherwise the daemon has gone, which is how a courier's rounds end.
            std::fprintf(stderr, "nodgate-courier is started by the daemon: %s\n", describe(error).c_str());
        }
        return 1;
    }
}
