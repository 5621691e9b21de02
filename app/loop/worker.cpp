#include "app/loop/worker.h"

#include "core/base/paths.h"

#include <unistd.h>

namespace nodgate::loop {
namespace {

std::vector<int> workerDescriptors(const Fd& channel, const std::vector<int>& extra) {
    std::vector<int> all = extra;
    all.insert(all.begin(), {-1, -1, STDERR_FILENO, channel.get()});
    return all;
}

} // namespace

Worker::Worker(std::string_view program, const runtime::Environment& environment, Handlers handlers,
               const std::vector<int>& extra)
    : Worker(socketPair(), program, environment, std::move(handlers), extra) {}

Worker::Worker(std::pair<Fd, Fd> ends, std::string_view program, const runtime::Environment& environment,
               Handlers handlers, const std::vector<int>& extra)
    : Link(std::move(ends.first), std::move(handlers)),
      m_child({siblingProgram(program)}, environment, workerDescriptors(ends.second, extra)) {}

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
