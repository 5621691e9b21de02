#include "app/gui/team/identity_desk.h"

#include "app/gui/typed.h"

namespace nodgate::gui {
namespace {

Entry entryOfIdentity(const Json& identity) {
    const Json& conduct = identity["conduct"];
    QStringList lines{IdentityDesk::tr("Score %1 of 100 · clean runs: %2 of %3")
                          .arg(identity["score"].integer())
                          .arg(conduct["clean"].integer())
                          .arg(conduct["runs"].integer())};
    if (!identity["parent"].str().empty()) {
        lines << IdentityDesk::tr("Delegated by %1").arg(shown(identity["parent"].str()));
    }
    if (!identity["ceilings"].items().empty()) {
        lines << IdentityDesk::tr("Bound by the ceiling of %1")
                     .arg(shown(join(identity["ceilings"].toStrings(), ", ")));
    }
    const std::string& problem = identity["problem"].str();
    const QString name = shown(identity["name"].str());
    return {name,
            name,
            problem.empty() ? lines.join('\n') : capitalised(problem),
            shown(identity["key"].str()),
            problem.empty() ? lookOfTier(identity) : Look{"warning", IdentityDesk::tr("Unusable"), Tone::Bad},
            problem.empty() && !identity["revoked"].boolean()};
}

} // namespace

IdentityDesk::IdentityDesk(Connection& connection) : Desk(connection) {
    // Every run that ends changes a score, and a workflow ends many at once.
    m_pause.setSingleShot(true);
    m_pause.setInterval(300);
    connect(&m_pause, &QTimer::timeout, this, &IdentityDesk::refresh);
    connect(&connection, &Connection::eventArrived, this, [this](const Json& head) {
        if (m_wanted && !m_pause.isActive() && head["event"].str() == "identities.changed") {
            m_pause.start();
        }
    });
}

void IdentityDesk::refresh() {
    m_wanted = true;
    read("list", "identity.list", Json::object(), [this](const Json& result) {
        std::vector<Entry> entries;
        m_usable.clear();
        for (const Json& identity : result["identities"].items()) {
            const Entry& entry = entries.emplace_back(entryOfIdentity(identity));
            m_ceilings[entry.key] = shown(trimmed(identity["ceiling"].str()), Layout::KeepLines);
            if (entry.available) {
                m_usable << entry.key;
            }
        }
        m_list.setEntries(std::move(entries));
        Q_EMIT listed();
    });
}

void IdentityDesk::create(const QString& name, const QString& ceiling, const QString& parent) {
    act("create", "identity.create",
        Json::object(
            {{"name", typedText(name)}, {"ceiling", typedText(ceiling)}, {"parent", typedText(parent)}}));
}

void IdentityDesk::verify(const QString& name) {
    act("list", "identity.verify", Json::object({{"name", typedText(name)}}));
}

void IdentityDesk::revoke(const QString& name, const QString& reason) {
    act("list", "identity.revoke", Json::object({{"name", typedText(name)}, {"reason", typedText(reason)}}));
}

void IdentityDesk::accept(const QString& name, const QString& certificate, const QString& certifier) {
    const auto text = textOrFile("accept", certificate);
    const auto key = text ? textOrFile("accept", certifier) : std::nullopt;
    if (!text || !key) {
        return;
    }
    try {
        act("accept", "identity.accept",
            Json::object(
                {{"name", typedText(name)}, {"certificate", Json::parse(*text)}, {"certifier", *key}}));
    } catch (const Error& error) {
        setReply("accept", Tone::Bad, tr("That is no certificate: %1").arg(shown(error)));
    }
}

void IdentityDesk::certify(const QString& key, const QString& days) {
    const std::optional<std::int64_t> number = parseInteger(typedText(days));
    if (!number) {
        setReply("certify", Tone::Bad, tr("The days are not a whole number."));
    } else if (const auto text = textOrFile("certify", key)) {
        act("certify", "identity.certify", Json::object({{"key", *text}, {"days", *number}}),
            [this](const Json& result) {
                setReply("certify", Tone::Good,
                         tr("Give this certificate and your public key to the identity's user."),
                         shown(result["certificate"].dump()));
            });
    }
}

} // namespace nodgate::gui
