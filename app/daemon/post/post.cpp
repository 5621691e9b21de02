#include "app/daemon/post/post.h"

#include "app/daemon/planning/skills.h"
#include "app/daemon/post/post_directory.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/identity/registry.h"

namespace nodgate::server {
namespace {

constexpr int mostClaims = 1000;
constexpr long mostSearches = 32;

/// The details of the receipts of what the run was given. These, and not the mailbox, say what is a replay.
std::vector<Json> deliveriesTo(store::Store& store, const std::string& run) {
    std::vector<Json> details;
    forEachReceipt(store, run, [&details](const std::string& line) {
        const Json receipt =
            line.find(R"("direction":"in")") != std::string::npos ? Json::parse(line) : Json();
        if (receipt["kind"].str() == "message" && receipt["verdict"].str() == "allow") {
            details.push_back(receipt["detail"]);
        }
    });
    return details;
}

/// Empty unless the identity is in use.
std::string keyInUse(const Paths& paths, const std::string& name) {
    try {
        return identity::Registry(paths).usable(name).key();
    } catch (const Error&) {
        return {};
    }
}

Json failureAnswer(const Json& id, const std::exception& error) {
    return Json::object({{"id", id}, {"failure", rpc::errorToJson(error)}});
}

} // namespace

void Post::handle(const Client& client, const Json& message) {
    try {
        if (Json reply = answer(client, message); !reply.isNull()) {
            client.tell(reply.set("id", message["id"]));
        }
    } catch (const std::exception& error) {
        client.tell(failureAnswer(message["id"], error));
    }
}

Json Post::answer(const Client& client, const Json& message) {
    Services& services = m_supervisor.services();
    const std::string& job = message["job"].str();
    const std::string& run = client.journal.run();
    if (job == "open") {
        return open(client);
    }
    if (job == "find") {
        const Addressee found =
            findAddressee(m_supervisor, addresseeOfRun(m_supervisor, run).card, message["to"].str());
        found.mailbox().requireRoom(run);
        return Json::object({{"card", papersOf(services.paths, found)["card"]}, {"state", found.state}});
    }
    if (job == "put") {
        put(client, message);
        return Json::object();
    }
    if (job == "next") {
        const auto entry = addresseeOfRun(m_supervisor, run).mailbox().first();
        return entry ? Json::object({{"entry", entry->name}, {"envelope", entry->envelope}}) : Json::object();
    }
    if (job == "key") {
        return Json::object({{"key", keyInUse(services.paths, message["identity"].str())}});
    }
    if (job == "skills") {
        discover(client, message);
        return {};
    }
    if (job != "settle" && job != "claim") {
        throw badInput("the daemon has no such job");
    }
    job == "settle" ? settle(client, message) : claim(client, message);
    return {};
}

Json Post::open(const Client& client) {
    const std::string& run = client.journal.run();
    const Addressee own = addresseeOfRun(m_supervisor, run);
    Json ids = Json::array();
    std::set<std::string> digests;
    for (const Json& detail : deliveriesTo(m_supervisor.services().store, run)) {
        ids.push(detail["message"]);
        digests.insert(detail["digest"].str());
    }
    own.mailbox().offerKept(digests);
    m_readers[run] = {own.card.mailbox(), client.tell};
    return papersOf(m_supervisor.services().paths, own)
        .set("delivered", ids)
        .set("trace", m_supervisor.find(run).record()["trace"]);
}

void Post::put(const Client& client, const Json& message) {
    const std::string& mailbox = message["mailbox"].str();
    try {
        addresseeOfMailbox(m_supervisor, mailbox)
            .mailbox()
            .put(client.journal.run(), message["envelope"].str());
    } catch (const std::exception& error) {
        client.journal.add(
            {"message", "deny", "messages.relay", "A message was not stored: " + describe(error), "nodgate",
             Json::object({{"direction", "out"}, {"digest", sha256Hex(message["envelope"].str())}})});
        throw;
    }
    for (const auto& [run, reader] : m_readers) {
        if (reader.mailbox == mailbox) {
            reader.tell(Json::object({{"news", true}}));
        }
    }
}

/// The gate's own refusals do not pass the arbiter, since no answer and no audit mode can overrule them.
void Post::settle(const Client& client, const Json& message) {
    const Addressee own = addresseeOfRun(m_supervisor, client.journal.run());
    const auto takeOut = [own, message, tell = client.tell](const std::string& failure,
                                                            std::int64_t /*seq*/) {
        try {
            if (!failure.empty()) {
                throw unstorable("the mailbox stays as it is", failure);
            }
            own.mailbox().settle(message["entry"].str(),
                                 message["delivered"].boolean() && !own.card.node.empty());
            tell(Json::object({{"id", message["id"]}}));
        } catch (const std::exception& error) {
            tell(failureAnswer(message["id"], error));
        }
    };
    if (!message.has("rule")) {
        takeOut({}, 0);
        return;
    }
    client.journal.add(
        {"message", "deny", message["rule"].str(),
         "A message was refused. " + elided(message["reason"].str(), 200), "gate",
         Json::object({{"direction", "in"}, {"to", own.card.title()}, {"digest", message["digest"].str()}})},
        takeOut);
}

void Post::claim(const Client& client, const Json& message) {
    if (++m_claims[client.journal.run()] > mostClaims) {
        throw refused("this run has made " + std::to_string(mostClaims) + " claims, which is the limit");
    }
    const std::string text = client.journal.masker().mask(message["text"].str());
    client.journal.add(
        {.kind = "claim",
         .summary = "The agent claims: " + elided(revealed(trimmed(text)), 280),
         .by = "agent",
         .detail = Json::object({{"text", text}})},
        [id = message["id"], tell = client.tell](const std::string& failure, std::int64_t seq) {
            tell(failure.empty() ? Json::object({{"id", id}, {"seq", seq}})
                                 : failureAnswer(id, unstorable("the claim is not recorded", failure)));
        });
}

/// One at a time, so that no agent can hold up the daemon, or take all its threads.
void Post::discover(const Client& client, const Json& message) {
    std::weak_ptr<void>& shares = m_searches[client.journal.run()];
    if (shares.use_count() >= mostSearches) {
        throw refused(std::to_string(mostSearches) + " searches of this run are under way",
                      "Wait for one to end.");
    }
    std::shared_ptr<void> share = shares.expired() ? std::make_shared<char>() : shares.lock();
    shares = share;
    const auto search =
        skillSearch(m_supervisor.services(), client.plan, client.policy, message["query"].str());
    m_searchTurns.take([share = std::move(share), search, id = message["id"],
                        tell = client.tell](const loop::Turns::Turn& turn) mutable {
        workAside(
            [share = std::move(share), search] { return search(); },
            [id, tell, turn](const Failure& failure, const Json& skills) {
                tell(failure ? failureAnswer(id, *failure) : Json::object({{"id", id}, {"skills", skills}}));
            });
    });
}

} // namespace nodgate::server
