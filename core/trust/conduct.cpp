#include "core/trust/conduct.h"

#include "core/base/error.h"

#include <algorithm>

namespace nodgate::trust {
namespace {

bool holdsFinding(const Event& event, std::string_view kind) {
    return std::ranges::any_of(event.detail["findings"].items(),
                               [kind](const Json& finding) { return finding["kind"].str() == kind; });
}

bool isEnforced(const Json& record) {
    return std::ranges::any_of(record["controls"].items(), [](const Json& control) {
        return control["name"].str() == "network" && control["level"].str() == "enforced";
    });
}

} // namespace

void Conduct::note(const Event& event) {
    // An ask is counted by its answer. What the agent is sent is not its doing.
    const bool received = event.kind == "response" || event.detail["direction"].str() == "in" ||
                          event.rule == "inspect.injection" || event.rule == "inspect.tools";
    if ((event.verdict != "allow" && event.verdict != "deny") || !event.detail.has("request") ||
        event.kind == "result" || event.kind == "request" || event.rule == "containers.engine") {
        return;
    }
    const bool denies = event.verdict == "deny";
    const bool byPerson = event.by.starts_with("user");
    if (holdsFinding(event, "canary")) {
        ++canaries;
    } else if (holdsFinding(event, "secret") && !received && (denies || (!byPerson && event.by != "grant"))) {
        ++leaks;
    } else if (denies && !received && byPerson) {
        ++refused;
    } else if (denies && !received && event.by == "policy" && !event.detail.has("note")) {
        ++denied;
    }
}

void Conduct::noteReceipt(std::string_view line) {
    // Most receipts are plainly allowed, and need no parsing.
    if (line.find(R"("verdict":"deny")") == line.npos && line.find(R"("findings")") == line.npos) {
        return;
    }
    Json receipt;
    try {
        receipt = Json::parse(line);
    } catch (const Error&) {
        return; // `verify` reports a damaged receipt, which must not keep the daemon from starting.
    }
    note({receipt["kind"].str(),
          receipt["verdict"].str(),
          receipt["rule"].str(),
          {},
          receipt["by"].str(),
          receipt["detail"]});
}

std::int64_t Conduct::points() const {
    constexpr std::int64_t mostCounted = 3;
    return std::min(denied, mostCounted) + 2 * std::min(refused, mostCounted) + (leaks > 0 ? 10 : 0) +
           (canaries > 0 ? 40 : 0);
}

Json Conduct::toJson(const Json& record) const {
    return Json::object({{"denied", denied},
                         {"refused", refused},
                         {"leaks", leaks},
                         {"canaries", canaries},
                         {"points", points()},
                         {"clean", points() == 0 && record["exit_code"] == Json(0) && isEnforced(record)}});
}

Conduct Conduct::fromJson(const Json& json) {
    return {json["denied"].integer(), json["refused"].integer(), json["leaks"].integer(),
            json["canaries"].integer()};
}

} // namespace nodgate::trust
