#include "core/proxy/tools/post_office.h"

#include "core/base/digest.h"

namespace nodgate::proxy {

PostOffice::PostOffice(DaemonLink& daemon) : m_daemon(daemon) {
    daemon.onPost = [this](const Json& message) { handle(message); };
}

void PostOffice::ask(std::string_view job, Json members, OnAnswer onAnswer) {
    m_asked.emplace(++m_lastId, std::move(onAnswer));
    m_daemon.send(members.set("type", "post").set("job", job).set("id", m_lastId));
}

void PostOffice::handle(const Json& message) {
    if (message["news"].boolean()) {
        mayHaveMail = true;
        announceChange();
    } else if (const auto asked = m_asked.extract(message["id"].integer())) {
        asked.mapped()(message);
    }
}

void PostOffice::open(const Json& answer) {
    if (!m_account) {
        const std::vector<std::string> delivered = answer["delivered"].toStrings();
        m_account = {{answer["card"], post::Box(fromBase64(answer["seed"].str()).value_or(""))},
                     post::Card::fromJson(answer["card"]),
                     tracing::Span::fromJson(answer["trace"]),
                     {delivered.begin(), delivered.end()}};
    }
}

PostOffice::Account& PostOffice::account() {
    if (!m_account) {
        throw refused("the run's mailbox is not open");
    }
    return *m_account;
}

void PostOffice::onChange(const std::shared_ptr<void>& owner, std::function<void()> callback) {
    std::erase_if(m_sleepers, [](const auto& sleeper) { return sleeper.first.expired(); });
    m_sleepers.emplace_back(owner, std::move(callback));
}

void PostOffice::announceChange() {
    for (const auto& [owner, callback] : std::exchange(m_sleepers, {})) {
        if (!owner.expired()) {
            callback();
        }
    }
}

} // namespace nodgate::proxy
