#include "app/gui/secret_list.h"

#include "app/gui/typed.h"
#include "core/rpc/client.h"

namespace nodgate::gui {

void SecretList::refresh() {
    ask("secret.list", Json::object(), [this](const Json& result) {
        std::vector<Entry> entries;
        for (const Json& secret : result["secrets"].items()) {
            entries.push_back({.key = QString::fromStdString(secret["name"].str()),
                               .title = shown(secret["name"].str()),
                               .look = secret["locked"].boolean() ? Look{"lock", tr("Locked"), Tone::Warn}
                                                                  : Look{"key", tr("Stored"), Tone::Good}});
        }
        m_names.setEntries(std::move(entries));
    });
}

void SecretList::store(const QString& name, const QString& value) {
    ask("secret.set", Json::object({{"name", typedText(name)}, {"value", value.toStdString()}}),
        [this](const Json&) {
            Q_EMIT stored();
            refresh();
        });
}

void SecretList::remove(const QString& name) {
    ask("secret.remove", Json::object({{"name", name.toStdString()}}), [this](const Json&) { refresh(); });
}

void SecretList::ask(std::string_view method, Json params, const std::function<void(const Json&)>& done) {
    setStatus(true, {});
    m_connection.call(
        method, params.set("env", rpc::environmentToJson()),
        [this, done](const Json& result, std::string&) {
            setStatus(false, {});
            done(result);
        },
        [this](const Error& error) { setStatus(false, shown(error)); });
}

void SecretList::setStatus(bool busy, const QString& error) {
    m_busy = busy;
    m_error = error;
    Q_EMIT changed();
}

} // namespace nodgate::gui
