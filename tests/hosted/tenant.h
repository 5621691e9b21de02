#pragma once

#include "core/base/text.h"
#include "tests/harness/cloud.h"
#include "tests/harness/home.h"

namespace nodgate::test {

inline std::string currentScheme() {
    QFETCH_GLOBAL(QString, scheme);
    return scheme.toStdString();
}

/// Runs every test function of the class once for each service. Call it from initTestCase_data().
inline void addSchemeRows() {
    QTest::addColumn<QString>("scheme");
    QTest::newRow("e2b") << "e2b";
    QTest::newRow("daytona") << "daytona";
}

/// Runs `nodgate-provider` for one run on a mock cloud.
struct Tenant {
    const Cloud& cloud;
    std::string target = currentScheme() + "://";
    std::string run = "run-1";
    std::map<std::string, std::string> environment = cloud.environment;

    Command command(const std::string& verb, std::vector<std::string> words = {},
                    std::string input = {}) const {
        words.insert(words.begin(), {program("nodgate-provider"), verb, target, run});
        return {words, std::move(input), environment};
    }
    Outcome ask(const std::string& verb, std::vector<std::string> words = {}, std::string input = {}) const {
        return execute(command(verb, std::move(words), std::move(input)));
    }
    Outcome sh(const std::string& script, std::string input = {}) const {
        return ask("exec", {"--", "sh", "-c", script}, std::move(input));
    }
    Outcome order(Json members = Json::object()) const {
        members.set("version", 1)
            .set("folders", Json::strings({"/workspace", "/home/agent", "/nodgate", "/etc/x"}));
        return ask("create", {}, members.dump());
    }
    /// The machine; throws where there is none.
    Json create(Json members = Json::object()) const {
        const Outcome outcome = order(std::move(members));
        if (outcome.status != 0) {
            throw refused("create failed: " + outcome.err);
        }
        return Json::parse(outcome.out);
    }
    Json check() const {
        const Outcome outcome = execute({{program("nodgate-provider"), "check", target}, "", environment});
        return Json::parse(outcome.out)["checks"].items().at(0);
    }
};

} // namespace nodgate::test
