#pragma once

#include "app/gui/connection.h"
#include "app/gui/row_model.h"

namespace nodgate::gui {

/// Something of the daemon's that a page lists and changes. It keeps the reply to the user's last
/// action, with the name of the place on the page where that is shown.
class Desk : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the desks")
    Q_PROPERTY(bool busy READ busy NOTIFY replied)
    Q_PROPERTY(QString place MEMBER m_place NOTIFY replied)
    Q_PROPERTY(QString reply MEMBER m_reply NOTIFY replied)
    Q_PROPERTY(int tone MEMBER m_tone NOTIFY replied)
    /// What the user is to take away, such as a token. It goes with the reply.
    Q_PROPERTY(QString handout MEMBER m_handout NOTIFY replied)

public:
    explicit Desk(Connection& connection) : m_connection(connection) {}

    bool busy() const { return m_underWay > 0; }
    Q_INVOKABLE virtual void refresh() = 0;
    Q_INVOKABLE void dismiss() { setReply({}, Tone::Neutral, {}); }

Q_SIGNALS:
    void replied();
    void succeeded(const QString& place);

protected:
    using OnResult = std::function<void(const Json& result)>;

    Connection& connection() { return m_connection; }
    void read(const QString& place, std::string_view method, Json params, const OnResult& take);
    /// Refreshes afterwards.
    void act(const QString& place, std::string_view method, Json params, const OnResult& done = {});
    void setReply(const QString& place, Tone::Value tone, const QString& text, const QString& handout = {});
    /// A key or certificate as typed, or the content of the file that is named. Where that cannot be
    /// read, it says so at `place`.
    std::optional<std::string> textOrFile(const QString& place, const QString& typed);

private:
    Connection& m_connection;
    int m_underWay = 0;
    QString m_place;
    QString m_reply;
    QString m_handout;
    int m_tone = Tone::Neutral;
};

} // namespace nodgate::gui
