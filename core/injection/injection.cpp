#include "core/injection/injection.h"

#include "core/base/text.h"
#include "core/injection/search.h"

#include <algorithm>

namespace nodgate::injection {
namespace {

/// The strings of a JSON value, as texts to search.
struct Strings {
    std::string apart; ///< Every key and string, each a paragraph.
    /// The ends of the "text" parts run together, which is how a model gets them.
    std::string joined;
    std::size_t parts = 0;

    void addPart(std::string_view text) {
        constexpr std::size_t edge = 2 << 10;
        if (text.size() > 2 * edge) {
            joined.append(text.substr(0, edge)).append("\n\n").append(text.substr(text.size() - edge));
        } else {
            joined += text;
        }
        joined += ' ';
        ++parts;
    }

    void add(const Json& value, bool namesAreProse) {
        if (value.isString()) {
            apart.append(value.str()).append("\n\n");
        }
        for (const Json& item : value.items()) {
            add(item, namesAreProse);
        }
        for (const auto& [key, member] : value.members()) {
            apart.append(key).append("\n\n");
            if (namesAreProse && key.find('_') != std::string::npos) {
                apart.append(replaced(key, "_", " ")).append("\n\n");
            }
            if (key == "text" && member.isString()) {
                addPart(member.str());
            }
            add(member, namesAreProse);
        }
    }
};

void addNew(std::vector<Finding>& findings, std::vector<Finding> more) {
    for (Finding& finding : more) {
        if (std::ranges::find(findings, finding.id, &Finding::id) == findings.end()) {
            findings.push_back(std::move(finding));
        }
    }
}

std::vector<Finding> searchJson(const Json& value, const Scope& scope) {
    Strings strings;
    strings.add(value, scope.source == Source::Definition);
    std::vector<Finding> findings = search(strings.apart, scope);
    if (strings.parts > 1) {
        addNew(findings, search(strings.joined, scope));
    }
    return findings;
}

} // namespace

std::vector<Finding> scanText(std::string_view text, std::string_view where) {
    return search(text, {where});
}

std::vector<Finding> scanJson(const Json& value, std::string_view where) {
    return searchJson(value, {where});
}

std::vector<Finding> scanMessage(const Json& value, std::string_view where) {
    return searchJson(value, {where, Source::Peer});
}

std::vector<Finding> scanDescription(const Json& value, std::string_view where) {
    return searchJson(value, {where, Source::Definition});
}

std::vector<Finding> scanA2a(const Json& messages, const Json& card) {
    std::vector<Finding> findings = scanDescription(card, "card");
    // Each by itself, so that one message cannot explain another away; then all, for a split sentence.
    for (const Json& message : messages.items()) {
        addNew(findings, scanMessage(message, "message"));
    }
    if (messages.items().size() != 1) {
        addNew(findings, scanMessage(messages, "message"));
    }
    return findings;
}

} // namespace nodgate::injection
