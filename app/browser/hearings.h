#pragma once

#include "app/browser/urls.h"
#include "core/proxy/concealer.h"
#include "core/proxy/judge.h"
#include "core/rpc/channel.h"

namespace nodgate::browser {

/// What a page does, as a card shows it.
struct Deed {
    BrowserAction action;
    std::string method;
    std::string url;
    std::string subject; ///< The names of its files.
    std::string details;
};

/// Judges what the browser is about to do, and has the daemon answer once the receipt is stored.
class Hearings {
public:
    /// `refusal` is empty where it may go ahead, and else tells the agent why not.
    using Done = std::function<void(const std::string& refusal)>;

    /// `settings` is the daemon's `configure` message.
    Hearings(rpc::Channel& daemon, const Json& settings);

    /// `owner` is what withdraw() knows it by. Returns whether a person is asked.
    bool propose(const Deed& deed, const std::string& owner, Done done);
    /// For a remote browser, whose requests pass no gate.
    void propose(const HttpRequest& request, const std::string& owner, Done done);
    void withdraw(const std::string& owner);
    /// Leaves a receipt of something that the guard has refused by itself.
    void reject(const char* rule, const std::string& reason);

    void conclude(const Json& verdict);
    void changePolicy(const Json& settings);
    /// The person at the browser has just done something, and needs no card for what follows from it.
    void notePerson(bool present);

    /// Without the secrets in it.
    std::string concealed(std::string_view text) const;

private:
    struct Case {
        std::variant<Deed, HttpRequest> matter;
        std::string owner;
        Done done;
        policy::Decision decision;
    };

    policy::Decision judge(const Case& open);
    void submit(Case open);
    rpc::Message describe(const Deed& deed, const policy::Decision& decision) const;
    void takeSecrets(const Json& settings);

    rpc::Channel& m_daemon;
    proxy::Judge m_judge;
    std::vector<std::string> m_secrets;
    Masker m_masker;
    std::int64_t m_personMs = 0;
    std::int64_t m_lastId = 0;
    std::map<std::int64_t, Case> m_open;
};

} // namespace nodgate::browser
