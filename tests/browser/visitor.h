#pragma once

#include "core/base/text.h"
#include "core/rpc/client.h"
#include "tests/harness/home.h"

namespace nodgate::test {

/// A user whose runs have a browser, and https://site.test, which the policy allows.
class Visitor {
public:
    /// `top` is further YAML at the top of the policy. Other hosts ask.
    explicit Visitor(const std::string& top = {}, bool ordinaryUser = false);

    localserver::Server site;
    Home home;
    fs::path policy;

    /// The options of `nodgate run`, and then `more`.
    std::vector<std::string> options(const std::vector<std::string>& more = {}) const;
    /// Starts a file of scripts/, after prelude.mjs, and returns the run's id.
    std::string start(const std::string& script, const std::vector<std::string>& more = {}) const;
    /// Waits for a run that must exit with 0, and returns what it printed.
    std::string finish(const std::string& run) const;
    /// Waits for the run's next card, and answers it with `nodgate VERB ID MORE`.
    Json answer(const std::string& run, const std::string& verb,
                const std::vector<std::string>& more = {}) const;

    /// The bodies of the site's requests for a path.
    std::vector<std::string> received(const std::string& path) const;
    /// The processes of this user's browsers, and the state of each as /proc has it.
    std::map<pid_t, char> browserProcesses() const;
    rpc::Client connect() const;
};

/// The shop of site.test.
void serveShop(const localserver::Request& request, localserver::Responder& responder);
/// Its state as /proc has it; nothing where it has gone or is not Chromium's.
std::optional<char> chromiumState(pid_t process);
/// Why this machine cannot run these tests; empty where it can.
std::string whyNoBrowser();

} // namespace nodgate::test

#define SKIP_WITHOUT_BROWSER()                                                                               \
    if (const std::string why = nodgate::test::whyNoBrowser(); !why.empty())                                 \
    QSKIP(why.c_str())
