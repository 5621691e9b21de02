#include "app/daemon/post/post_directory.h"

#include "app/daemon/workflows/workflows.h"
#include "core/base/clock.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/identity/registry.h"
#include "core/post/box.h"

#include <algorithm>

namespace nodgate::server {
namespace {

/// Its record; null where there is none.
Json workflowWithId(Supervisor& supervisor, const std::string& id) {
    const Workflow* workflow = supervisor.workflows().withId(id);
    return workflow != nullptr ? workflow->record() : Json();
}

const Json* nodeNamed(const Json& workflow, std::string_view name) {
    const Json::Array& nodes = workflow["nodes"].items();
    const auto found = std::ranges::find_if(nodes, [name](const Json& node) {
        return node["kind"].str() == "run" && equalsIgnoringCase(node["name"].str(), name);
    });
    return found != nodes.end() ? &*found : nullptr;
}

/// A node has its key before it starts, since that follows from its identity and its place alone.
Addressee addresseeOfNode(const Paths& paths, const Json& workflow, const Json& node) {
    const std::string& named = node["identity"].str();
    const identity::Identity papers = identity::Registry(paths).ensure(
        named.empty() ? identity::Registry::defaultName(node["agent"].str()) : named);
    const std::string& name = node["name"].str();
    return {.card = {.name = name,
                     .workflow = workflow["id"].str(),
                     .workflowName = workflow["name"].str(),
                     .node = name,
                     .identity = papers.name(),
                     .tier = std::string(trust::tierName(papers.tier(nowMs())))},
            .identity = Json::object({{"name", papers.name()}, {"key", papers.key()}}),
            .state = node["state"].str(),
            .folder = workflowsFolder(paths) / workflow["id"].str() / "mail" / name};
}

} // namespace

Addressee addresseeOfRun(Supervisor& supervisor, const std::string& run) {
    const Run& found = supervisor.find(run);
    const Json& record = found.record();
    if (!record["identity"].isObject()) {
        throw refused("run " + run + " is older than identities, and has no mailbox");
    }
    Addressee addressee{.card = {.run = found.id(),
                                 .name = record["name"].str(),
                                 .identity = record["identity"]["name"].str(),
                                 .tier = record["identity"]["tier"].str()},
                        .identity = record["identity"],
                        .state = record["state"].str(),
                        .folder = found.folder().path() / "mail"};
    const Services& services = supervisor.services();
    const Json workflow = workflowWithId(supervisor, record["workflow"].str());
    if (const Json* node = nodeNamed(workflow, record["node"].str())) {
        const Addressee place = addresseeOfNode(services.paths, workflow, *node);
        // A run that was started again by hand, as someone else, does not speak for the node.
        if (place.identity["key"] == record["identity"]["key"]) {
            addressee.card.workflow = place.card.workflow;
            addressee.card.workflowName = place.card.workflowName;
            addressee.card.node = place.card.node;
            addressee.folder = place.folder;
        }
    }
    return addressee;
}

Addressee addresseeOfMailbox(Supervisor& supervisor, const std::string& mailbox) {
    const std::size_t slash = mailbox.find('/');
    if (slash == std::string::npos) {
        return addresseeOfRun(supervisor, mailbox);
    }
    const Json workflow = workflowWithId(supervisor, mailbox.substr(0, slash));
    const Json* node = nodeNamed(workflow, mailbox.substr(slash + 1));
    if (node == nullptr) {
        throw refused("the recipient's workflow has been removed");
    }
    return addresseeOfNode(supervisor.services().paths, workflow, *node);
}

Addressee findAddressee(Supervisor& supervisor, const post::Card& sender, const std::string& address) {
    const std::string_view wanted = trimmed(address);
    const Json workflow = workflowWithId(supervisor, sender.workflow);
    if (const Json* node = nodeNamed(workflow, wanted)) {
        return addresseeOfNode(supervisor.services().paths, workflow, *node);
    }
    // Unlike the user, an agent gets no match by prefix, and no list of what there is.
    std::array<std::vector<std::string>, 3> matches; // By id, live by name, ended by name.
    for (const auto& run : supervisor.runs()) {
        if (run->listed() && equalsIgnoringCase(run->id(), wanted)) {
            matches[0].push_back(run->id());
        } else if (run->listed() && run->record()["name"].str() == wanted) {
            matches[run->finished() ? 2 : 1].push_back(run->id());
        }
    }
    const std::string shown = "\"" + revealed(wanted) + "\"";
    for (const std::vector<std::string>& ids : matches) {
        if (ids.size() > 1) {
            throw refused("several runs are called " + shown, "Use the id of one.");
        }
        if (ids.size() == 1) {
            return addresseeOfRun(supervisor, ids.front());
        }
    }
    std::vector<std::string> nodes;
    for (const Json& node : workflow["nodes"].items()) {
        if (node["kind"].str() == "run") {
            nodes.push_back(node["name"].str());
        }
    }
    throw refused(
        "there is no recipient " + shown,
        "Give a run's whole id or its name" +
            (nodes.empty() ? "." : ", or one of these nodes: " + elided(join(nodes, ", "), 500) + "."));
}

Json papersOf(const Paths& paths, Addressee addressee) {
    const identity::SigningKey key = identity::Registry(paths).keyOfRun(addressee.identity);
    const auto derived = key.derive("mailbox " + addressee.card.mailbox());
    const std::string_view seed(reinterpret_cast<const char*>(derived.data()), derived.size());
    addressee.card.boxKey = post::Box(seed).publicKey();
    return Json::object({{"card", addressee.card.signedBy(key)}, {"seed", toBase64(seed)}});
}

} // namespace nodgate::server
