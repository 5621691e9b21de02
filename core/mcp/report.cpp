#include "core/mcp/report.h"

#include "core/base/text.h"

#include <algorithm>

namespace nodgate::patterns {
const scan::CompiledPatterns& tools();
}

namespace nodgate::mcp {

void Report::add(Finding finding) {
    const auto same = std::ranges::find(findings, finding.id, &Finding::id);
    if (same == findings.end()) {
        findings.push_back(std::move(finding));
    } else if (finding.severity > same->severity) {
        *same = std::move(finding);
    }
}

void Report::add(std::vector<Finding> more) {
    for (Finding& finding : more) {
        add(std::move(finding));
    }
}

void Report::add(const std::vector<const scan::Pattern*>& rules) {
    for (const scan::Pattern* rule : rules) {
        addTool(rule->id, rule->description, rule->severity);
    }
}

void Report::addTool(std::string_view id, std::string_view detail, Severity severity) {
    add({"tool", std::string(id.substr(0, id.find('/'))), where, std::string(detail), severity});
}

RuleMatches::RuleMatches(std::string_view text) {
    static const scan::Matcher matcher(patterns::tools());
    m_matches = matcher.matching(text);
}

std::vector<const scan::Pattern*> RuleMatches::of(std::string_view kind) const {
    std::vector<const scan::Pattern*> found = m_matches;
    std::erase_if(found, [&](const scan::Pattern* pattern) { return pattern->kind != kind; });
    return found;
}

std::string nameWords(std::string_view name) {
    std::string words = " ";
    unsigned char last = ' ';
    for (const unsigned char c : name) {
        if ((!std::isalnum(c) || (std::isupper(c) && std::islower(last))) && !words.ends_with(' ')) {
            words += ' ';
        }
        if (std::isalnum(c)) {
            words += static_cast<char>(std::tolower(c));
        }
        last = c;
    }
    return words.ends_with(' ') ? words : words + ' ';
}

} // namespace nodgate::mcp
