#include "core/supervisor/redact.h"

#include <algorithm>

namespace nodgate::supervisor {
namespace {

bool needsMasking(const Json& value, const Masker& masker) {
    if (value.isString()) {
        return masker.isIn(value.str());
    }
    const auto needs = [&masker](const Json& inner) { return needsMasking(inner, masker); };
    return std::ranges::any_of(value.items(), needs) ||
           std::ranges::any_of(value.members(), needs, &Json::Member::second);
}

} // namespace

Json redacted(const Json& value, const Masker& masker) {
    if (value.isString()) {
        return masker.mask(value.str());
    }
    if (value.isArray()) {
        Json::Array items;
        for (const Json& item : value.items()) {
            items.push_back(redacted(item, masker));
        }
        return items;
    }
    if (value.isObject()) {
        Json::Object members;
        for (const auto& [name, member] : value.members()) {
            members.emplace_back(name, redacted(member, masker));
        }
        return members;
    }
    return value;
}

Event redacted(Event event, const Masker& masker) {
    if (masker.isIn(event.summary)) {
        event.summary = masker.mask(event.summary);
    }
    if (!masker.empty() && needsMasking(event.detail, masker)) {
        event.detail = redacted(event.detail, masker);
    }
    return event;
}

} // namespace nodgate::supervisor
