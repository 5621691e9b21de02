#include "core/model/verdict.h"

#include "core/base/text.h"

namespace nodgate {

std::string_view verdictName(Verdict verdict) {
    switch (verdict) {
    case Verdict::Allow:
        return "allow";
    case Verdict::Ask:
        return "ask";
    case Verdict::Deny:
        break;
    }
    return "deny";
}

std::optional<Verdict> parseVerdict(std::string_view name) {
    for (const Verdict verdict : {Verdict::Allow, Verdict::Ask, Verdict::Deny}) {
        if (equalsIgnoringCase(name, verdictName(verdict))) {
            return verdict;
        }
    }
    return std::nullopt;
}

} // namespace nodgate
