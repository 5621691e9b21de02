// The git worker: does one job for the daemon, as docs/protocol.md describes.

#include "app/git/mirror_jobs.h"
#include "app/git/review_jobs.h"
#include "core/workspace/warm_up.h"
#include "runtimes/confine/seccomp.h"
#include "runtimes/confine/worker.h"

#include <malloc.h>
#include <poll.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <map>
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

rpc::Message prepareJob(const Json& job, const workspace::Confine& confine) {
    const workspace::Prepared prepared = workspace::prepare(workspace::Request::fromJson(job), confine);
    return {prepared.exposure.toJson().set("workspace", prepared.workspace.toJson())};
}

rpc::Message preflightJob(const Json& job, const workspace::Confine& confine) {
    return {workspace::preflight(workspace::Request::fromJson(job), confine).toJson()};
}

rpc::Message answer(const Json& job, bool warm) {
    const std::map<std::string, rpc::Message (*)(const Json&, const workspace::Confine&)> jobs{
        {"prepare", prepareJob},         {"preflight", preflightJob},
        {"diff", review::diffJob},       {"checkpoint", review::checkpointJob},
        {"restore", review::restoreJob}, {"land", review::landJob},
        {"remove", review::removeJob},   {"push", mirror::pushJob},
        {"pull", mirror::pullJob}};
    try {
        const auto found = jobs.find(job["type"].str());
        if (found == jobs.end()) {
            throw badInput("the git worker has no job " + job["type"].dump(),
                           "Restart the daemon after an upgrade.");
        }
        for (const auto& [name, value] : job["environment"].members()) {
            ::setenv(name.c_str(), value.str().c_str(), 1);
        }
        if (warm) {
            workspace::followEnvironment();
        }
        rpc::Message reply = found->second(job, confineTo);
        reply.head.set("type", "done");
        return reply;
    } catch (const std::exception& error) {
        return {Json::object({{"type", "failed"}, {"error", rpc::errorToJson(error)}})};
    }
}

void settleIfPossible(const Json& prepared) {
    try {
        review::settle(workspace::Workspace::fromJson(prepared));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "nodgate-git leaves a sync to the first checkpoint: %s\n",
                     describe(error).c_str());
    }
}

} // namespace

int main() {
    std::signal(SIGXFSZ, SIG_IGN); // Past a limit on file size a write fails, and the job cleans up.
    // Left alone, glibc gives zlib's tables back to the kernel after each object, and faults them in again.
    ::mallopt(M_MMAP_THRESHOLD, 16 << 20);
    ::mallopt(M_TRIM_THRESHOLD, 32 << 20);
    try {
        rpc::Channel channel{Fd(rpc::inheritedChannel)};
        ::prctl(PR_SET_PDEATHSIG, SIGKILL); // A job can block before exitOnHangUp() watches.
        pollfd waiting{channel.fd(), POLLIN, 0};
        const bool warm = ::poll(&waiting, 1, 0) == 0;
        if (warm) {
            workspace::warmUp();
            confine::loadWorkerFilter(false);
        } else if ((waiting.revents & POLLHUP) != 0) {
            return 0;
        }
        if (const std::optional<rpc::Message> job = channel.receive()) {
            const rpc::Message reply = answer(job->head, warm);
            channel.send(reply.head, reply.body);
            if (job->head["settle_follows"].boolean() && reply.head.has("workspace") && channel.receive()) {
                settleIfPossible(reply.head["workspace"]);
            }
        }
        ::_exit(0); // The daemon waits for the exit, and the libraries need not tidy up first.
    } catch (const std::exception& error) {
        std::fprintf(stderr, "nodgate-git is started by the daemon: %s\n", describe(error).c_str());
        return 1;
    }
}
