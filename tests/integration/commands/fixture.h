#pragma once

#include "core/base/text.h"
#include "tests/e2e/runtime_rows.h"

namespace nodgate::test {

/// The option for a policy whose `commands` section is this flow mapping.
inline std::vector<std::string> underCommands(const Home& home, const std::string& commands) {
    return inRuntime({"--policy", home.write("policy.yaml", "version: 1\ncommands: " + commands + "\n")});
}

/// One "VERDICT SUMMARY" a line.
inline std::string decisions(const Home& home, const std::string& run, std::string_view kind = "command") {
    std::string text;
    for (const Json& event : home.events(run, kind)) {
        text.append(event["verdict"].str()).append(" ").append(event["summary"].str()).append("\n");
    }
    return text;
}

inline void commitProgram(const Home& home, const std::string& name, std::string_view content) {
    home.commit(name, content, 0755);
}

/// Approves every card until the run has ended, and returns them.
inline std::vector<Json> approveAll(const Home& home, const std::string& run) {
    std::vector<Json> cards;
    await(
        [&] {
            const Json waiting = home.approvals();
            for (const Json& card : waiting.items()) {
                cards.push_back(card);
                home.output({"approve", card["id"].str()});
            }
            return home.show(run)["sealed"].boolean();
        },
        "the run's end");
    return cards;
}

inline std::string summaries(const std::vector<Json>& cards) {
    std::string text;
    for (const Json& card : cards) {
        text.append(card["summary"].str()).append("\n");
    }
    return text;
}

} // namespace nodgate::test
