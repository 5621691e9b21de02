#include "app/git/mirror_jobs.h"

#include "core/mirror/session.h"

#include <deque>

namespace nodgate::mirror {
namespace {

/// Two files follow it for each folder: its memory, and an empty one for the next.
constexpr int streamDescriptor = 4;

rpc::Message transfer(const Json& job, const workspace::Confine& confine, bool writes,
                      const std::function<void(Session&, const Session::Pairings&)>& work) {
    std::deque<Pairing> pairings;
    Session::Pairings all;
    workspace::Access access;
    for (const Json& folder : job["folders"].items()) {
        const std::vector<std::string> excluded = folder["excluded"].toStrings();
        all.push_back(&pairings.emplace_back(folder["local"].str(), folder["far"].str(),
                                             std::set(excluded.begin(), excluded.end())));
        all.back()->exact = folder["exact"].boolean();
        all.back()->inherited = job["inherited"].boolean();
        (writes ? access.write : access.read).push_back(folder["local"].str());
    }
    confine(access);
    const auto memoryFile = [](std::size_t index) {
        return streamDescriptor + 1 + (2 * static_cast<int>(index));
    };
    for (std::size_t index = 0; index < all.size(); ++index) {
        all[index]->memory = Memory::load(memoryFile(index));
    }
    Session session(streamDescriptor);
    Json reply = Json::object();
    try {
        work(session, all);
    } catch (const std::exception& error) {
        reply.set("error", rpc::errorToJson(error)); // What it did until then is worth remembering.
    }
    for (std::size_t index = 0; index < all.size(); ++index) {
        all[index]->memory.save(memoryFile(index) + 1);
    }
    return {reply.set("warnings", Json::strings(session.warnings()))};
}

} // namespace

rpc::Message pushJob(const Json& job, const workspace::Confine& confine) {
    return transfer(job, confine, false, [&job](Session& session, const Session::Pairings& all) {
        session.push(all, job["overwrite"].boolean());
    });
}

rpc::Message pullJob(const Json& job, const workspace::Confine& confine) {
    return transfer(job, confine, true, [](Session& session, const Session::Pairings& all) {
        // The workspaces come first, so that a home past a limit cannot cost the agent's work.
        for (const bool exact : {true, false}) {
            Session::Pairings some = all;
            std::erase_if(some, [exact](const Pairing* pairing) { return pairing->exact != exact; });
            session.pull(some);
        }
    });
}

} // namespace nodgate::mirror
