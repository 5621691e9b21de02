#pragma once

#include "app/gui/connection.h"

namespace nodgate::gui {

/// One card. It shows one request for its whole life, and its answer binds to that request.
class Approval : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The queue makes approvals")
    Q_PROPERTY(QString runId READ runId CONSTANT)
    Q_PROPERTY(QString runName READ runName CONSTANT)
    Q_PROPERTY(QString title READ title CONSTANT)
    Q_PROPERTY(QString subject READ subject CONSTANT)
    Q_PROPERTY(QVariantList findings READ findings CONSTANT)
    Q_PROPERTY(QString head READ head CONSTANT)
    Q_PROPERTY(QString body READ body CONSTANT)
    Q_PROPERTY(QString bodySize READ bodySize CONSTANT)
    Q_PROPERTY(bool truncated READ truncated CONSTANT)
    Q_PROPERTY(QString rule READ rule CONSTANT)
    Q_PROPERTY(QString reason READ reason CONSTANT)
    Q_PROPERTY(QString grant READ grant CONSTANT)
    Q_PROPERTY(QString waiting READ waiting NOTIFY changed)
    Q_PROPERTY(bool open READ open NOTIFY changed)
    Q_PROPERTY(QString glyph READ glyph NOTIFY changed)
    Q_PROPERTY(QString word READ word NOTIFY changed)
    Q_PROPERTY(int tone READ tone NOTIFY changed)

public:
    Approval(Connection& connection, Json approval, QObject* parent);

    /// Whether `approval` is this card's request.
    bool shows(const Json& approval) const;
    void update(const Json& approval);
    /// The daemon no longer lists it.
    void withdraw();
    bool withdrawn() const { return m_withdrawn; }

    QString runId() const { return QString::fromStdString(m_approval["run"].str()); }
    QString runName() const { return shown(m_approval["run_name"].str()); }
    /// What is asked, in nodgate's own words, and the host.
    QString title() const;
    /// A request's URL, or the summary of any other kind.
    QString subject() const { return isHttp() ? url() : shown(m_approval["summary"].str()); }
    QVariantList findings() const;
    /// The request line and the headers; empty where the kind has neither.
    QString head() const;
    QString body() const { return shown(request()["body"].str(), Layout::KeepLines); }
    QString bodySize() const { return sizeText(request()["body_size"].integer()); }
    bool truncated() const { return request()["body_truncated"].boolean(); }
    QString rule() const { return shown(m_approval["rule"].str()); }
    QString reason() const { return capitalised(m_approval["reason"].str()); }
    QString grant() const { return capitalised(m_approval["grant"].str()); }
    QString waiting() const;
    bool open() const { return !m_withdrawn && m_stage == Stage::Waiting; }
    /// While the card is open these give the time left, and afterwards what became of it.
    QString glyph() const { return look().glyph; }
    QString word() const { return look().word; }
    int tone() const { return look().tone; }

    Q_INVOKABLE void allow(bool forRun);
    Q_INVOKABLE void deny(const QString& note);

Q_SIGNALS:
    void changed();

private:
    enum class Stage { Waiting, Sending, Allowed, Denied };

    const Json& request() const { return m_approval["request"]; }
    bool isHttp() const { return m_approval["kind"].str() == "http"; }
    QString verb() const { return shown(request()["method"].str()); }
    QString url() const { return shown(request()["url"].str()); }
    /// With its port, unless that is the usual one of HTTPS.
    QString host() const;
    Look look() const;
    void answer(Json params, Stage outcome);
    void setStage(Stage stage);

    Connection& m_connection;
    Json m_approval;
    Stage m_stage = Stage::Waiting;
    bool m_withdrawn = false;
    bool m_expired = false;
    QTimer m_countdown;
};

} // namespace nodgate::gui
