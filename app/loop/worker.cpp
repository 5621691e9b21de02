#include "app/loop/worker.h"

#include "app/loop/poller.h"
#include "core/base/paths.h"

#include <unistd.h>

#include <csignal>
#include <list>

namespace nodgate::loop {
namespace {

std::vector<int> workerDescriptors(const Fd& channel, const std::vector<int>& extra) {
    std::vector<int> all = extra;
    all.insert(all.begin(), {-1, -1, STDERR_FILENO, channel.get()});
    return all;
}

void reapOnceEnded(std::unique_ptr<runtime::Child> child) {
    struct Dying {
        std::unique_ptr<runtime::Child> child;
        std::optional<Watch> ended;
    };
    static auto* const all = new std::list<Dying>; // Never destroyed, like the poller that watches them.
    std::list<Dying> one(1);
    const auto slot = one.begin();
    slot->child = std::move(child);
    slot->ended.emplace(slot->child->endedFd(), Watch::Until::Readable, [slot] { all->erase(slot); });
    all->splice(all->end(), one);
}

} // namespace

Worker::Worker(std::string_view program, const runtime::Environment& environment, Handlers handlers,
               const std::vector<int>& extra)
    : Worker(socketPair(), program, environment, std::move(handlers), extra) {}

Worker::Worker(std::pair<Fd, Fd> ends, std::string_view program, const runtime::Environment& environment,
               Handlers handlers, const std::vector<int>& extra)
    : Link(std::move(ends.first), std::move(handlers)),
      m_child(std::make_unique<runtime::Child>(std::vector<std::string>{siblingProgram(program)}, environment,
                                               workerDescriptors(ends.second, extra))) {}

Worker::~Worker() {
    if (m_reapedLater) {
        ::kill(m_child->pid(), SIGKILL);
        callGuarded([this] { reapOnceEnded(std::move(m_child)); });
    }
}

void Worker::send(std::string_view type, Json members, std::string_view body) {
    Link::send(members.set("type", type), body);
}

runtime::Environment only(const runtime::Environment& from, std::initializer_list<const char*> names) {
    runtime::Environment chosen;
    for (const char* name : names) {
        if (const auto found = from.find(name); found != from.end()) {
            chosen.insert(*found);
        }
    }
    return chosen;
}

} // namespace nodgate::loop
