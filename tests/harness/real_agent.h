#pragma once

#include "tests/harness/home.h"
#include "tests/harness/mock_model.h"

namespace nodgate::test {

/// A user who has one of the real agents and an API key for it, and a policy under which it reaches
/// the mock model and nothing else.
class RealAgent {
public:
    static constexpr const char* key = "test-key-0123456789abcdef0123";

    /// Adds a row for each agent to a data-driven test, in the column "agent".
    static void addRows();
    /// Why this machine cannot run them; empty where it can.
    static std::string whyNot();

    /// By default, the agent that the test's row names.
    explicit RealAgent(std::string profile = QTest::currentDataTag(), bool containers = false);

    const std::string name;
    MockModel model;
    Home home;

    /// Further lines at the top level of the policy, further network rules as "{...}, {...}", and
    /// further hosts to route.
    std::string top;
    std::string rules;
    std::map<std::string, const localserver::Server*> routes;
    std::string otherHosts = "deny"; ///< Or "ask".

    /// Writes the policy, and gives `run --agent NAME --policy FILE` followed by `options`.
    std::vector<std::string> arguments(const std::vector<std::string>& options) const;
    /// Starts its full-screen interface, detached, and returns the run's id.
    std::string start(std::vector<std::string> options = {}) const;
    /// Waits until `nodgate screen` shows `text`, and returns the screen.
    std::string awaitScreen(const std::string& run, std::string_view text) const;
};

} // namespace nodgate::test

#define SKIP_WITHOUT_AGENTS()                                                                                \
    if (const std::string why = nodgate::test::RealAgent::whyNot(); !why.empty())                            \
    QSKIP(why.c_str())
