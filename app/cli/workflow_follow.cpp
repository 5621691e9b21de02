#include "app/cli/workflow_follow.h"

#include "core/base/text.h"
#include "core/rpc/control_socket.h"

#include <poll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <set>

namespace nodgate::cli {
namespace {

/// A daemon that dies this often with no node succeeding in between will not do better next time.
constexpr int mostReconnections = 5;

/// `how` is SIG_BLOCK or SIG_UNBLOCK.
sigset_t maskStoppingSignals(int how) {
    sigset_t signals;
    ::sigemptyset(&signals);
    ::sigaddset(&signals, SIGINT);
    ::sigaddset(&signals, SIGTERM);
    ::sigprocmask(how, &signals, nullptr);
    return signals;
}

Fd takeStoppingSignals() {
    const sigset_t signals = maskStoppingSignals(SIG_BLOCK);
    return Fd(::signalfd(-1, &signals, SFD_CLOEXEC));
}

/// A dying daemon's socket may still take a connection, and then drop it.
rpc::Client connectFirmly() {
    constexpr int mostTries = 20;
    for (int tries = 1;; ++tries) {
        Fd socket = rpc::connectOrStartDaemon(Paths::fromEnvironment());
        try {
            return {std::move(socket), "cli"};
        } catch (const Error&) {
            if (tries == mostTries) {
                throw;
            }
            ::usleep(50'000);
        }
    }
}

class Follower {
public:
    explicit Follower(Following following)
        : m_following(std::move(following)), m_signals(m_following.owner ? takeStoppingSignals() : Fd()) {}

    /// The workflow's last record.
    Json follow() {
        for (;;) {
            rpc::Client daemon = connectFirmly();
            try {
                return watch(daemon);
            } catch (const Error&) {
                pollfd socket{daemon.fd(), POLLRDHUP, 0};
                if (::poll(&socket, 1, 0) <= 0 || ++m_reconnections > mostReconnections) {
                    throw;
                }
                tell("the daemon has gone; going on with a new one");
            }
        }
    }

private:
    Json params() const { return aboutWorkflow(m_following.workflow); }

    void say(const std::string& line) const { m_following.json ? tell(line) : print(revealed(line) + "\n"); }

    Json watch(rpc::Client& daemon) {
        m_approvals = daemon.call("subscribe").head["approvals"];
        if (m_stopping) {
            daemon.notify("workflow.stop", params());
        } else if (daemon.call("workflow.get", params()).head["state"].str() == "interrupted") {
            daemon.call("workflow.resume",
                        params().set("automatic", true).set("env", rpc::environmentToJson()));
        }
        const std::int64_t waiting = daemon.request("workflow.wait", params());
        catchUp(daemon);
        for (;; awaitNews(daemon)) {
            while (const auto message = daemon.pendingEvent()) {
                const Json& head = message->head;
                if (head["id"].integer() == waiting) {
                    if (head.has("error")) {
                        throw rpc::errorFromJson(head["error"]);
                    }
                    m_approvals = Json();
                    catchUpLast(daemon);
                    return head["result"];
                }
                if (head["event"].str() == "approvals.changed") {
                    m_approvals = head["approvals"];
                    catchUp(daemon);
                } else if (head["event"].str() == "run.receipts" &&
                           head["run"].str() == m_following.workflow) {
                    catchUp(daemon);
                }
            }
        }
    }

    void awaitNews(rpc::Client& daemon) {
        std::array<pollfd, 2> sources{{{daemon.fd(), POLLIN, 0}, {m_signals.get(), POLLIN, 0}}};
        ::poll(sources.data(), sources.size(), -1);
        if (signalfd_siginfo signal{};
            sources[1].revents != 0 && ::read(m_signals.get(), &signal, sizeof signal) > 0) {
            m_stopping = true;
            daemon.notify("workflow.stop", params());
            maskStoppingSignals(SIG_UNBLOCK);
            tell("stopping the workflow. Ctrl-C again leaves without waiting for that.");
        }
        if (sources[0].revents != 0) {
            daemon.fill();
        }
    }

    /// The workflow may have been removed by now, or the daemon have left, and neither changes how it ended.
    void catchUpLast(rpc::Client& daemon) {
        try {
            catchUp(daemon);
        } catch (const Error& error) {
            tell(std::string("its last receipts were not read: ") + error.what());
        }
    }

    void catchUp(rpc::Client& daemon) {
        for (bool more = true; more;) {
            const Json page = daemon.call("workflow.receipts", params().set("after", m_read)).head;
            more = !page["receipts"].items().empty();
            for (const Json& receipt : page["receipts"].items()) {
                take(receipt);
            }
        }
        for (const Json& approval : m_approvals.items()) {
            const std::string& id = approval["id"].str();
            const bool ours =
                approval["run"].str() == m_following.workflow || m_runs.contains(approval["run"].str());
            if (ours && m_named.insert(id).second) {
                const std::string& node =
                    approval.has("node") ? approval["node"].str() : m_runs[approval["run"].str()];
                say(join({node, ": waits for `nodgate approve ", id, "` or `nodgate deny ", id,
                          "`: ", approval["summary"].str()},
                         ""));
            }
        }
    }

    void take(const Json& receipt) {
        const std::string& kind = receipt["kind"].str();
        m_read = receipt["seq"].integer();
        if (kind == "node.start") {
            m_runs[receipt["detail"]["run"].str()] = receipt["detail"]["node"].str();
        } else if (receipt["detail"]["state"].str() == "succeeded") {
            m_reconnections = 0;
        }
        if (m_read > m_following.after && kind != "seal" && kind != "reopen" &&
            receipt["verdict"].str() != "ask") {
            say(receipt["summary"].str() + (kind == "start" ? " as " + m_following.workflow : ""));
        }
    }

    Following m_following;
    Fd m_signals;
    bool m_stopping = false;
    int m_reconnections = 0;
    std::int64_t m_read = 0;
    Json m_approvals;
    std::map<std::string, std::string> m_runs; ///< The node of each.
    std::set<std::string> m_named;
};

} // namespace

Json aboutWorkflow(const std::string& workflow) {
    return Json::object({{"workflow", workflow}});
}

int follow(Following following) {
    const bool json = following.json;
    const Json record = Follower(std::move(following)).follow();
    const std::string& state = record["state"].str();
    if (json) {
        print(record.dump() + "\n");
    }
    tellWarnings(record);
    if (state == "succeeded") {
        return 0;
    }
    tell(record["error"].str());
    if (state != "interrupted") {
        tell("`nodgate workflow resume " + record["id"].str() + "` runs again what has not succeeded.");
    }
    return 1;
}

} // namespace nodgate::cli
