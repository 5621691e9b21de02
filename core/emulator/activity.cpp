#include "core/emulator/activity.h"

#include "core/base/json.h"
#include "core/terminal/screen.h"

#include <re2/re2.h>

namespace nodgate::terminal {

ActivityReader::ActivityReader(const Json& rules) {
    for (const Json& rule : rules.items()) {
        // On the screen, ^ and $ stand for the ends of a row.
        m_rules.push_back({rule["source"].str(), rule["activity"].str(),
                           std::make_shared<const RE2>("(?m)" + rule["pattern"].str(), RE2::Quiet)});
    }
}

std::string ActivityReader::read(const Emulator& emulator) const {
    std::string source;
    std::string text;
    for (const Rule& rule : m_rules) {
        if (std::exchange(source, rule.source) != rule.source) {
            text = source == "screen" ? screenText(emulator.rows())
                                      : (source == "title" ? emulator.state().title : emulator.status());
        }
        if (RE2::PartialMatch(text, *rule.pattern)) {
            return rule.activity;
        }
    }
    return {};
}

} // namespace nodgate::terminal
