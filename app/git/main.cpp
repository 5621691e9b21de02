// The git worker: does one job for the daemon, as docs/protocol.md describes.

#include "core/rpc/channel.h"
#include "core/workspace/workspace.h"
#include "runtimes/confine/worker.h"

#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <thread>

using namespace nodgate;

namespace {

/// A job can take long, and nobody wants its result once the daemon has hung up.
void exitOnHangUp() {
    pollfd channel{rpc::inheritedChannel, 0, 0};
    while (::poll(&channel, 1, -1) < 0) {
    }
    ::_exit(0);
}

void confineTo(const workspace::Access& access) {
    confine::confineWorker({.files = {.read = access.read, .write = access.write}});
    std::thread(exitOnHangUp).detach();
}

rpc::Message prepareJob(const Json& job) {
    const workspace::Prepared prepared = workspace::prepare(workspace::Request::fromJson(job), confineTo);
    return {prepared.exposure.toJson().set("type", "done").set("workspace", prepared.workspace.toJson())};
}

rpc::Message preflightJob(const Json& job) {
    return {workspace::preflight(workspace::Request::fromJson(job), confineTo).toJson().set("type", "done")};
}

rpc::Message diffJob(const Json& job) {
    workspace::Changes changes = workspace::diff(workspace::Workspace::fromJson(job["workspace"]), confineTo);
    Json files = Json::array();
    for (const workspace::ChangedFile& file : changes.files) {
        files.push(file.toJson());
    }
    Json head = Json::object({{"type", "done"}, {"warnings", Json::strings(changes.warnings)}});
    if (head.set("files", std::move(files)).dump().size() > rpc::maxHeadBytes / 2) {
        throw refused("the list of changed files is larger than the limit of 16 MiB",
                      "Delete generated files from the workspace, or list them in .gitignore there.");
    }
    return {std::move(head), std::move(changes.patch)};
}

rpc::Message answer(const Json& job) {
    try {
        const std::string& type = job["type"].str();
        if (type == "preflight") {
            return preflightJob(job);
        }
        if (type != "prepare" && type != "diff") {
            throw badInput("the git worker has no job \"" + type + '"',
                           "Restart the daemon after an upgrade.");
        }
        return type == "prepare" ? prepareJob(job) : diffJob(job);
    } catch (const std::exception& error) {
        return {Json::object({{"type", "failed"}, {"error", rpc::errorToJson(error)}})};
    }
}

} // namespace

int main() {
    std::signal(SIGXFSZ, SIG_IGN); // Past a limit on file size a write fails, and the job cleans up.
    try {
        rpc::Channel channel{Fd(rpc::inheritedChannel)};
        if (const std::optional<rpc::Message> job = channel.receive()) {
            const rpc::Message reply = answer(job->head);
            channel.send(reply.head, reply.body);
        }
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "nodgate-git is started by the daemon: %s\n", describe(error).c_str());
        return 1;
    }
}
