#include "core/mcp/session.h"

#include "core/base/text.h"
#include "core/injection/injection.h"
#include "core/inspect/trail.h"
#include "core/mcp/arguments.h"
#include "core/mcp/definitions.h"
#include "core/mcp/places.h"

#include <algorithm>

namespace nodgate::mcp {
namespace {

/// Names come from the other side and end up in receipts.
std::string placeOf(std::string_view what, std::string_view name) {
    return std::string(what) + " " + revealed(elided(name, 64));
}

bool holdsSecret(const std::vector<Finding>& findings) {
    return std::ranges::any_of(findings, [](const Finding& it) { return isOneOf(it.kind, "secret canary"); });
}

/// The message without one member of its `part`, which has been judged in another way.
Json without(const Json& json, std::string_view part, std::string_view key) {
    Json::Object kept;
    for (const auto& [name, member] : json.members()) {
        if (name != part || !member.isObject()) {
            kept.emplace_back(name, member);
            continue;
        }
        Json::Object inner = member.members();
        std::erase_if(inner, [&](const Json::Member& it) { return it.first == key; });
        kept.emplace_back(name, std::move(inner));
    }
    return kept;
}

} // namespace

struct Session::State {
    Pins pins;
    inspect::Options options;
    inspect::Trail trail;
    std::vector<Drift> drifts;
    std::map<std::string, Finding> poisoned; ///< By tool.
    std::string secretSource;                ///< Where a secret was last read; empty if none was.

    void readCall(const Message& message, Report& report) {
        const bool resource = message.kind == Message::Kind::ResourceRead;
        report.where = resource ? "resource address" : placeOf("arguments of", message.name());
        report.add(inspect::scanJson(message.params(), report.where, options));
        report.add(trail.addJson("arguments", message.arguments(), options));
        if (resource && looksLikeUrl(message.name())) {
            checkUrl(message.name(), false, report);
        } else if (resource) {
            checkArguments("read", Json::object({{"path", message.name()}}), report);
        } else if (message.kind == Message::Kind::ToolCall) {
            checkArguments(message.name(), message.arguments(), report);
            checkStanding(message.name(), report);
        }
        followChain(report);
    }

    void checkStanding(const std::string& tool, Report& report) const {
        if (const auto found = poisoned.find(tool); found != poisoned.end()) {
            report.addTool("poisoned-tool", "calls a tool whose definition holds " + found->second.detail,
                           found->second.severity);
        }
        if (std::ranges::count(drifts, tool, &Drift::tool) > 0) {
            report.addTool("definition-drift", "calls a tool whose changed definition is not approved",
                           Severity::Medium);
        }
    }

    void followChain(Report& report) {
        if (report.readsSecret && (secretSource.empty() || !report.sendsData)) {
            secretSource = report.where;
        }
        if (!secretSource.empty() && (report.sendsData || report.reachesOut)) {
            report.addTool("read-then-send", "reaches outward after a secret was read (" + secretSource + ")",
                           report.sendsData ? Severity::High : Severity::Medium);
        }
    }

    void readTools(const Message& message, Report& report) {
        std::map<std::string, std::string> digests;
        for (const Json& tool : message.tools()) {
            const std::string& name = tool["name"].str();
            const std::string digest = definitionDigest(tool);
            Report own{.where = placeOf("definition of", name)};
            if (poisoned.size() >= maxTools || (pins.size() >= maxTools && !pins.find(name))) {
                return report.add({"unscannable", "too-many-tools", "tool list",
                                   "more than " + std::to_string(maxTools) + " tools", Severity::High});
            }
            checkDefinition(tool, own);
            if (digests.emplace(name, digest).first->second != digest) {
                own.addTool("duplicate-tool", "two different tools of one name", Severity::High);
            }
            poisoned.erase(name);
            if (!own.findings.empty()) {
                poisoned[name] = *std::ranges::max_element(own.findings, {}, &Finding::severity);
            }
            comparePin(tool, digest, own);
            // Not merged by id: the user needs to know each tool that is at fault.
            std::ranges::move(own.findings, std::back_inserter(report.findings));
        }
        report.where = "tool list";
        report.add(injection::scanJson(without(message.json, "result", "tools"), report.where));
    }

    void comparePin(const Json& tool, const std::string& digest, Report& report) {
        const std::string& name = tool["name"].str();
        const Json* pinned = pins.find(name);
        std::erase_if(drifts, [&](const Drift& drift) { return drift.tool == name; });
        if (!pinned && report.findings.empty()) {
            pins.pin(tool);
        } else if (pinned && definitionDigest(*pinned) != digest) {
            drifts.push_back({name, digest, definitionDiff(*pinned, tool), tool});
            report.addTool("definition-drift", "the definition differs from the pinned one",
                           Severity::Medium);
        }
    }

    void readResponse(const Message& message, Report& report) {
        using enum Message::Kind;
        report.where = message.kind == Initialized ? "server instructions"
                       : message.kind == Error     ? "error"
                                                   : "result";
        const auto scan = message.kind == Initialized || message.kind == Listing ? injection::scanDescription
                          : message.kind == Prompt                               ? injection::scanMessage
                                                                                 : injection::scanJson;
        report.add(scan(message.json, report.where));
        std::vector<Finding> secrets = inspect::scanJson(message.json, report.where, {options.known, false});
        if (message.kind == Result && (message.result().has("role") || message.result().has("action"))) {
            // The client's answer to sampling or elicitation, on its way to the server.
            report.add(std::move(secrets));
        } else if (holdsSecret(secrets)) {
            secretSource = "an earlier result";
        }
    }

    void readOtherRequest(const Message& message, Report& report) const {
        report.where = placeOf("parameters of", message.method());
        if (message.kind == Message::Kind::Elicitation) {
            checkElicitation(message.params(), report);
        } else if (message.kind == Message::Kind::Sampling) {
            report.add(injection::scanMessage(message.params(), report.where));
        } else {
            // These may go either way.
            report.add(injection::scanJson(message.params(), report.where));
            report.add(inspect::scanJson(message.params(), report.where, options));
        }
    }
};

Session::Session(Pins pins, const inspect::Options& options)
    : m_state(std::make_unique<State>(State{std::move(pins), options})) {}
Session::Session(Session&& other) noexcept = default;
Session& Session::operator=(Session&& other) noexcept = default;
Session::~Session() = default;

std::vector<Finding> Session::inspect(const Message& message) {
    using enum Message::Kind;
    Report report;
    if (message.kind == Unreadable) {
        report.add({"unscannable", "unreadable-message", "message", message.problem, Severity::High});
    } else if (message.kind == ToolCall || message.kind == ResourceRead || message.kind == PromptGet) {
        m_state->readCall(message, report);
    } else if (message.kind == ToolList) {
        m_state->readTools(message, report);
    } else if (message.isResponse()) {
        m_state->readResponse(message, report);
    } else {
        m_state->readOtherRequest(message, report);
    }
    return std::move(report.findings);
}

const std::vector<Drift>& Session::drifts() const {
    return m_state->drifts;
}

bool Session::accept(const std::string& digest) {
    const auto drift = std::ranges::find(m_state->drifts, digest, &Drift::digest);
    if (drift == m_state->drifts.end()) {
        return false;
    }
    m_state->pins.pin(drift->definition);
    m_state->drifts.erase(drift);
    return true;
}

const Pins& Session::pins() const {
    return m_state->pins;
}

} // namespace nodgate::mcp
