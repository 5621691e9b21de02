// Finding what would keep a workflow's node from starting, before any does.

#include "app/daemon/credentials/credentials.h"
#include "app/daemon/planning/identities.h"
#include "app/daemon/run/run.h"
#include "app/daemon/workflows/workflow_plan.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/workflow/graph.h"

#include <algorithm>

namespace nodgate::server {
namespace {

/// Says where, unless the error names a line of the workflow's file already.
Error errorAbout(const yaml::Node& place, const fs::path& file, const Error& error) {
    return std::string_view(error.what()).starts_with(file.string() + ":")
               ? badInput(error.what(), error.remedy())
               : place.error(error.what(), error.remedy());
}

/// Nodes that differ only in their arguments and short tasks stand or fall together.
std::string trialKeyOf(const workflow::Node& node) {
    constexpr std::size_t longTask = 50'000;
    const Json::Array& command = node.settings["command"].items();
    Json key = node.settings;
    key.set("task", key["task"].str().size() > longTask ? node.name : "")
        .set("command", command.empty() ? Json() : command.front());
    return key.set("require", node.requirement.toJson()).dump();
}

/// Receipts are a workflow's state, and refer to its parts by name, so masking must leave those whole.
Failure maskedName(const std::vector<workflow::Node>& nodes, const Masker& secrets) {
    for (const workflow::Node& node : nodes) {
        std::vector<std::string> names = node.outputs;
        names.insert(names.end(), {node.name, node.settings["identity"].str()});
        std::ranges::transform(node.inputs, std::back_inserter(names), &workflow::Input::name);
        const std::string all = join(names, "\n");
        if (secrets.mask(all) != all || withoutCredentials(all).str() != all) {
            return node.place.error("the name of this node, its identity or one of its artifacts holds the "
                                    "value of a secret, or looks like a credential",
                                    "Names stand in receipts. Change the name or the secret.");
        }
    }
    return std::nullopt;
}

} // namespace

void WorkflowPlan::check(std::set<std::string> finished, const Outcome& done) {
    m_finished = std::move(finished);
    const workflow::Definition& definition = m_source->definition;
    if (definition.ceiling) {
        readPolicy(definition.ceiling);
    }
    for (const std::string& name : definition.identities) {
        identity::Registry::checkedName(name);
    }
    m_warnings = workflow::doubtsAboutApprovals(definition.nodes);
    checkFrom(0, done);
}

std::optional<Plan> WorkflowPlan::trialOf(const workflow::Node& node) {
    if (node.gate || m_finished.contains(node.name)) {
        return std::nullopt;
    }
    const std::string policyKey = node.policy.isMap() ? node.policy.path() : policyOf(node).name;
    if (!m_tried.insert(trialKeyOf(node) + policyKey).second) {
        return std::nullopt;
    }
    const std::string& name = node.settings["identity"].str();
    const auto isOwn = [&name](const std::string& each) { return equalsIgnoringCase(each, name); };
    const identity::Registry registry(m_services.paths);
    const bool toBeMade = std::ranges::any_of(m_source->definition.identities, isOwn) && !registry.find(name);
    Plan plan = planWith(node, toBeMade ? Json::object({{"identity", ""}}) : Json::object());
    const std::string& actor = toBeMade ? name : plan.identity;
    const std::optional<identity::Identity> known = registry.find(actor);
    const Json standing =
        known ? standingOf(m_services, *known)
              : Json::object({{"name", actor}, {"tier", "unverified"}, {"score", trust::Tally().score()}});
    if (const std::string lack = plan.policy.identity.with(plan.required).shortfall(standing);
        !lack.empty()) {
        throw badInput(lack, "Give the node another identity, or see `nodgate identity ls`.");
    }
    return plan;
}

void WorkflowPlan::checkFrom(std::size_t index, const Outcome& done) {
    const std::vector<workflow::Node>& nodes = m_source->definition.nodes;
    std::optional<Plan> trial;
    try {
        while (index < nodes.size() && !(trial = trialOf(nodes[index]))) {
            ++index;
        }
    } catch (const std::exception& error) {
        done(errorAbout(nodes[index].place, m_source->file, asError(error)));
        return;
    }
    if (!trial) {
        done(maskedName(nodes, masker()));
        return;
    }
    supplyCredentials(
        *std::move(trial), [self = shared_from_this(), index, done](const Failure& failure, Plan& plan) {
            const workflow::Node& node = self->m_source->definition.nodes[index];
            if (failure) {
                done(errorAbout(node.place, self->m_source->file, *failure));
                return;
            }
            std::ranges::move(plan.secretValues(), std::inserter(self->m_secrets, self->m_secrets.end()));
            for (const std::string& warning : plan.warnings) {
                self->m_warnings.push_back(node.name + ": " + warning);
            }
            // One at a time, so that live runs do not wait for all of them.
            loop::post([self, index, done] { self->checkFrom(index + 1, done); });
        });
}

void WorkflowPlan::takeFiles(const std::optional<workflow::ArtifactStore>& store,
                             const std::function<void(const Failure&, const Files&)>& done) {
    const auto take = [self = shared_from_this(), store, secrets = masker()](const workflow::Input& input) {
        try {
            const fs::path file = self->placed(input.file).lexically_normal();
            const std::string bytes = workflow::readInputFile(file);
            workflow::requireNoSecret(file, bytes, secrets);
            return store ? store->put(input.name, bytes)
                         : workflow::Artifact{input.name, sha256Hex(bytes), std::ssize(bytes)};
        } catch (const Error& error) {
            throw input.place.error(error.what(), error.remedy());
        }
    };
    const auto takeAll = [source = m_source, take] {
        Files files;
        for (const workflow::Node& node : source->definition.nodes) {
            for (const workflow::Input& input : node.inputs) {
                if (!input.file.empty() && !files.contains(input.file)) {
                    files[input.file] = take(input);
                }
            }
        }
        return files;
    };
    workAside(takeAll, done);
}

void WorkflowPlan::makeIdentities() const {
    const identity::Registry registry(m_services.paths);
    for (const std::string& name : m_source->definition.identities) {
        if (!registry.find(name)) {
            registry.create(name, {}, {});
        }
    }
}

} // namespace nodgate::server
