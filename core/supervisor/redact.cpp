#include "core/supervisor/redact.h"

namespace nodgate::supervisor {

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
    if (!masker.empty()) {
        event.summary = masker.mask(event.summary);
        event.detail = redacted(event.detail, masker);
    }
    return event;
}

} // namespace nodgate::supervisor
