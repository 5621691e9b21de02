#include "core/model/finding.h"

#include "core/base/text.h"

namespace nodgate {

std::string_view severityName(Severity severity) {
    switch (severity) {
    case Severity::Low:
        return "low";
    case Severity::Medium:
        return "medium";
    case Severity::High:
        return "high";
    case Severity::Critical:
        break;
    }
    return "critical";
}

std::optional<Severity> parseSeverity(std::string_view name) {
    for (const Severity severity : {Severity::Low, Severity::Medium, Severity::High, Severity::Critical}) {
        if (equalsIgnoringCase(name, severityName(severity))) {
            return severity;
        }
    }
    return std::nullopt;
}

Json Finding::toJson() const {
    return Json::object({{"kind", kind},
                         {"id", id},
                         {"where", where},
                         {"detail", detail},
                         {"severity", severityName(severity)}});
}

Finding Finding::fromJson(const Json& json) {
    return {json["kind"].str(), json["id"].str(), json["where"].str(), json["detail"].str(),
            parseSeverity(json["severity"].str()).value_or(Severity::High)};
}

} // namespace nodgate
