#pragma once

#include "runtimes/provider/messages.h"
#include "tests/harness/sshd.h"
#include "tests/support/process.h"

namespace nodgate::test {

/// A far side, and a user who calls the provider by hand.
struct FarAccount {
    explicit FarAccount(const std::string& shell = "/bin/sh") : sshd(shell) {}

    Sshd sshd;
    TempDir state;
    std::string target = Sshd::target;
    std::string run = "r1";
    std::map<std::string, std::string> environment{{"PATH", sshd.searchPath()},
                                                   {"NODGATE_HOME", state.path()}};

    Command command(const std::string& verb, std::vector<std::string> words = {},
                    const std::string& input = {}) const {
        words.insert(words.begin(), {program("nodgate-provider"), verb, target, run});
        return {words, input, environment};
    }
    Outcome ask(const std::string& verb, const std::vector<std::string>& words = {},
                const std::string& input = {}) const {
        return execute(command(verb, words, input));
    }
    Outcome tryCreate(int ttl = 600) const {
        return ask("create", {}, provider::Order{.ttlSeconds = ttl}.toJson().dump());
    }
    provider::Machine create(int ttl = 600) const {
        const Outcome outcome = tryCreate(ttl);
        if (outcome.status != 0) {
            throw refused("create failed: " + outcome.err);
        }
        return provider::Machine::fromJson(Json::parse(outcome.out));
    }
    Outcome shell(const std::string& script, const std::string& input = {}) const {
        return ask("exec", {"--", "sh", "-c", script}, input);
    }
    /// The user's own `ssh`.
    Command ssh(std::vector<std::string> words) const {
        words.insert(words.begin(), sshd.path() / "bin/ssh");
        return {words, {}, environment};
    }
    /// Writes a file as the far account.
    void put(const std::string& name, const std::string& content) const {
        const std::string command =
            "mkdir -p ./" + fs::path(name).parent_path().string() + "; cat >" + name + "; chmod 755 " + name;
        Command copy = ssh({"far", command});
        copy.input = content;
        outputOf(copy);
    }
};

} // namespace nodgate::test
