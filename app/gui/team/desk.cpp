#include "app/gui/team/desk.h"

#include "app/gui/typed.h"
#include "core/rpc/client.h"

#include <QDir>

namespace nodgate::gui {

void Desk::read(const QString& place, std::string_view method, Json params, const OnResult& take) {
    if (m_connection.online()) {
        m_connection.call(
            method, params.set("env", rpc::environmentToJson()),
            [take](const Json& result, std::string&) { take(result); },
            [this, place](const Error& error) { setReply(place, Tone::Bad, shown(error)); });
    }
}

void Desk::act(const QString& place, std::string_view method, Json params, const OnResult& done) {
    ++m_underWay;
    dismiss();
    m_connection.call(
        method, params.set("env", rpc::environmentToJson()).set("cwd", QDir::currentPath().toStdString()),
        [this, place, done](const Json& result, std::string&) {
            --m_underWay;
            setReply(place, Tone::Warn, shownLines(result["warnings"]));
            if (done) {
                done(result);
            }
            Q_EMIT succeeded(place);
            refresh();
        },
        [this, place](const Error& error) {
            --m_underWay;
            setReply(place, Tone::Bad, shown(error));
        });
}

void Desk::setReply(const QString& place, Tone::Value tone, const QString& text, const QString& handout) {
    m_place = place;
    m_tone = tone;
    m_reply = text;
    m_handout = handout;
    Q_EMIT replied();
}

std::optional<std::string> Desk::textOrFile(const QString& place, const QString& typed) {
    constexpr std::size_t largest = 64 << 10;
    std::string text = typedText(typed);
    if (text.starts_with("ed25519:") || text.starts_with('{')) {
        return text;
    }
    try {
        return std::string(trimmed(cleanText(readFile(absolutePath(typed).toStdString(), largest))));
    } catch (const Error& error) {
        setReply(place, Tone::Bad, shown(error));
        return std::nullopt;
    }
}

} // namespace nodgate::gui
