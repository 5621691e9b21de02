#include "runtimes/helper/watch.h"

#include "runtimes/helper/inquiries.h"
#include "runtimes/helper/processes.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <thread>

namespace nodgate::helper {
namespace {

constexpr std::chrono::milliseconds deathCheckTime{50};
constexpr std::chrono::seconds searchTime{2};
constexpr std::size_t mostRefusalsKept = 128; // More than a run has cards, which may all be denied at once.

pid_t numberOf(const Json& process) {
    return static_cast<pid_t>(process.items().front().integer());
}

} // namespace

Watch::Watch(Fd door, bool commands) : m_door(std::move(door)), m_firstHeld(::eventfd(0, EFD_CLOEXEC)) {
    if (commands) {
        m_filter.emplace();
    }
}

Watch& Watch::start(Fd door, bool commands) {
    static Watch* const watch = new Watch(std::move(door), commands);
    std::thread([] { watch->serve(); }).detach();
    return *watch;
}

pid_t Watch::forkFirst(bool setup) {
    const std::lock_guard lock(m_launching);
    m_setup = setup;
    m_firstName.clear();
    return m_first = ::fork();
}

void Watch::exposeChild(Fd& kept) const {
    if (!m_filter) {
        return;
    }
    constexpr int lowest = STDERR_FILENO + 1;
    if (kept.get() != lowest && ::dup3(kept.get(), lowest, O_CLOEXEC) < 0) {
        throw systemError("cannot prepare the agent's start");
    }
    kept.release();
    kept.reset(lowest);
    ::closefrom(lowest + 1);
    ::prctl(PR_SET_DUMPABLE, 1);
}

bool Watch::awaitFirst(const Fd& outcome) const {
    std::array<pollfd, 2> watched{{{outcome.get(), POLLIN, 0}, {m_firstHeld.get(), POLLIN, 0}}};
    while (::poll(watched.data(), watched.size(), -1) <= 0) {
    }
    eventfd_t count = 0;
    return watched[1].revents == 0 || ::eventfd_read(m_firstHeld.get(), &count) != 0;
}

void Watch::serve() {
    for (auto checked = std::chrono::steady_clock::now();;) {
        std::array<pollfd, 3> watched{{{m_filter ? m_filter->fd() : -1, POLLIN, 0},
                                       {m_gate ? m_gate->fd() : -1, POLLIN, 0},
                                       {m_door.fd(), POLLIN, 0}}};
        ::poll(watched.data(), watched.size(),
               m_starts.empty() ? -1 : static_cast<int>(deathCheckTime.count()));
        if (const auto call = (watched[0].revents & POLLIN) != 0 ? m_filter->receive() : std::nullopt) {
            take(*call);
        }
        if (watched[1].revents != 0 && m_gate) {
            readGate();
        }
        if (watched[2].revents != 0) {
            admitGate();
        }
        if (const auto now = std::chrono::steady_clock::now(); now - checked >= deathCheckTime) {
            checked = now;
            dropEnded();
        }
    }
}

void Watch::admitGate() {
    if (!m_door.fill()) {
        m_door = rpc::Channel(Fd());
    } else if (m_door.buffered()) {
        m_gate.emplace(m_door.takeAttached());
        if (m_filter) {
            send(Json::object({{"type", "watching"}}));
        }
        for (const auto& [id, start] : m_starts) {
            if (!start.error) {
                submit(start);
            }
        }
    }
}

void Watch::readGate() {
    if (!m_gate->fill()) {
        m_gate.reset();
    }
    while (const auto message = m_gate ? m_gate->buffered() : std::nullopt) {
        const Json& head = message->head;
        if (const std::string& type = head["type"].str(); type == "ruling") {
            rule(head);
        } else if (type == "held") {
            ::eventfd_write(m_firstHeld.get(), 1);
        } else {
            Json answer = type == "owner" ? answerOwner(head) : answerSettings(head);
            send(answer.set("type", "answer").set("id", head["id"]));
        }
    }
}

void Watch::send(const Json& head, std::string_view body) {
    try {
        if (m_gate) {
            m_gate->send(head, body);
        }
    } catch (const Error&) {
        m_gate.reset();
    }
}

void Watch::take(const Notification& notification) {
    Start start{notification.id, notification.thread, readCall(notification)};
    const ExecCall& call = start.call;
    if (call.error != 0 ? call.fault.empty() : startsOwnHook(call)) {
        m_filter->answer(notification.id, call.error);
        return;
    }
    start.head = Json::object({{"type", "start"}, {"lineage", lineageOf(start.thread)}});
    // Where it no longer waits, its number may have come to mean another process while that was read.
    if (start.head["lineage"].items().empty() || !m_filter->waits(notification.id)) {
        m_filter->answer(notification.id, EACCES);
    } else if (!repeatsEarlier(start)) {
        start.head.set("id", ++m_lastId).set("origin", originOf(start)).set("fault", call.fault);
        submit(m_starts.emplace(m_lastId, std::move(start)).first->second);
    }
}

/// Takes a call that a signal has restarted, and one with which a refused caller goes on along its PATH.
bool Watch::repeatsEarlier(const Start& start) {
    const auto alike = [&start](const Start& other) {
        return other.thread == start.thread && other.process() == start.process() &&
               other.call.arguments == start.call.arguments;
    };
    for (auto& [id, earlier] : m_starts) {
        if (alike(earlier) && earlier.call.path == start.call.path) {
            earlier.notification = start.notification;
            if (earlier.error && m_filter->answer(start.notification, *earlier.error)) {
                m_starts.erase(std::int64_t{id});
            }
            return true;
        }
    }
    const bool searching = std::ranges::any_of(m_refused, [&](const Start& refused) {
        // A PATH may name a folder twice. Later than that, the same file is a new attempt.
        const bool fresh = std::chrono::steady_clock::now() - refused.ruled < searchTime;
        return alike(refused) && (refused.call.path != start.call.path || fresh) &&
               fs::path(refused.call.path).filename() == fs::path(start.call.path).filename();
    });
    if (searching) {
        m_filter->answer(start.notification, start.call.error != 0 ? start.call.error : EACCES);
    }
    return searching;
}

std::string Watch::originOf(const Start& start) {
    const std::lock_guard lock(m_launching);
    if (numberOf(start.process()) == m_first) {
        const auto namesFirst = [this](const std::string& word) {
            return fs::path(word).filename() == m_firstName;
        };
        const std::vector<std::string>& words = start.call.arguments;
        if (m_firstName.empty()) {
            m_firstName = fs::path(start.call.path).filename();
            return "first";
        }
        // A script whose first line names `env` reaches its interpreter in a second step.
        if (words.size() > 1 && std::any_of(words.begin() + 1, words.end(), namesFirst) &&
            linkTarget(procPath(m_first, "exe")).ends_with("/env")) {
            return "interpreter";
        }
    }
    return m_setup ? "setup" : "";
}

void Watch::submit(const Start& start) {
    const ExecCall& call = start.call;
    std::string body = call.path + '\0' + call.realPath + '\0' + call.cwd;
    for (const std::string& word : call.arguments) {
        body.append(1, '\0').append(word);
    }
    send(start.head, body);
}

void Watch::rule(const Json& ruling) {
    const auto found = m_starts.find(ruling["id"].integer());
    if (found == m_starts.end()) {
        return;
    }
    Start& start = found->second;
    start.error = start.call.error;
    if (!ruling["allow"].boolean()) {
        start.error = start.call.error != 0 ? start.call.error : EACCES;
        if (isAlive(start.process())) {
            tellProcess(numberOf(start.process()), ruling["text"].str());
        }
        start.ruled = std::chrono::steady_clock::now();
        m_refused.push_front(start);
        m_refused.resize(std::min(m_refused.size(), mostRefusalsKept));
    }
    if (m_filter->answer(start.notification, *start.error)) {
        m_starts.erase(found);
    }
}

void Watch::dropEnded() {
    std::erase_if(m_starts, [this](const auto& entry) {
        const Start& start = entry.second;
        if (m_filter->waits(start.notification) ||
            (!m_filter->ignoresSignals() && isAlive(start.process()))) {
            return false;
        }
        send(Json::object({{"type", "ended"}, {"id", entry.first}}));
        return true;
    });
}

} // namespace nodgate::helper
