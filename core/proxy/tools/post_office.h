#pragma once

#include "core/post/envelope.h"
#include "core/proxy/daemon_link.h"
#include "core/tracing/span.h"

namespace nodgate::proxy {

/// What the tools of one gate share: their line to the daemon, and the run's mailbox.
class PostOffice {
public:
    /// Gets the daemon's answer, which has `failure` where there is no other.
    using OnAnswer = std::function<void(const Json&)>;

    /// The run as a sender and recipient.
    struct Account {
        post::Owner owner;
        post::Card card;
        std::optional<tracing::Span> span;
        std::set<std::string> delivered;
    };

    explicit PostOffice(DaemonLink& daemon);

    void ask(std::string_view job, Json members, OnAnswer onAnswer);
    /// Takes the answer to `open`. A gate holds no key until its run uses messages.
    void open(const Json& answer);
    bool isOpen() const { return m_account.has_value(); }
    /// Throws before open().
    Account& account();

    /// Calls back once, when mail has come or the reader has left, unless `owner` has gone by then.
    void onChange(const std::shared_ptr<void>& owner, std::function<void()> callback);
    void announceChange();

    /// One call at a time works through the mailbox, so that no envelope is judged twice.
    const void* reader = nullptr;
    bool mayHaveMail = false;
    /// Messages that were allowed, and that no call has passed on yet.
    Json::Array cleared;

private:
    void handle(const Json& message);

    DaemonLink& m_daemon;
    std::optional<Account> m_account;
    std::map<std::int64_t, OnAnswer> m_asked;
    std::int64_t m_lastId = 0;
    std::vector<std::pair<std::weak_ptr<void>, std::function<void()>>> m_sleepers;
};

} // namespace nodgate::proxy
