#pragma once

#include "app/gui/approvals/approval_wording.h"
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
    Q_PROPERTY(QVariantList signatures READ signatures CONSTANT)
    Q_PROPERTY(QString kind READ kind CONSTANT)
    Q_PROPERTY(QString node READ node CONSTANT)
    Q_PROPERTY(bool single READ single CONSTANT)
    Q_PROPERTY(QVariantList facts READ facts CONSTANT)
    Q_PROPERTY(QVariantList pages READ pages CONSTANT)
    Q_PROPERTY(QString also READ also CONSTANT)
    Q_PROPERTY(QString bodySize READ bodySize CONSTANT)
    Q_PROPERTY(bool truncated READ truncated CONSTANT)
    Q_PROPERTY(QString rule READ rule CONSTANT)
    Q_PROPERTY(QString reason READ reason CONSTANT)
    Q_PROPERTY(QVariantList scopes READ scopes CONSTANT)
    Q_PROPERTY(QString scopeLimit READ scopeLimit CONSTANT)
    Q_PROPERTY(QString scope MEMBER m_scope NOTIFY scopeChanged)
    Q_PROPERTY(int seconds MEMBER m_seconds NOTIFY scopeChanged)
    Q_PROPERTY(QString grantWords READ grantWords NOTIFY scopeChanged)
    Q_PROPERTY(QString grantRule READ grantRule NOTIFY scopeChanged)
    Q_PROPERTY(bool folded READ folded WRITE setFolded NOTIFY foldedChanged)
    Q_PROPERTY(bool ticked READ ticked WRITE setTicked NOTIFY tickedChanged)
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
    ApprovalWording wording() const { return ApprovalWording(m_approval); }
    QString title() const { return wording().title(); }
    QString subject() const { return wording().subject(); }
    QVariantList facts() const { return wording().facts(); }
    QVariantList pages() const { return wording().pages(); }
    QVariantList signatures() const { return wording().signatures(); }
    QString kind() const { return shown(m_approval["kind"].str()); }
    /// A gate's name in its workflow.
    QString node() const { return shown(m_approval["node"].str()); }
    /// Whether it is of a kind that is answered once, with no grant and no other request behind it.
    bool single() const { return kind() == "gate" || kind() == "request"; }
    QVariantList findings() const;
    /// What else Allow lets through, a line each.
    QString also() const { return shownLines(m_approval["also"]); }
    QString bodySize() const { return sizeText(request()["body_size"].integer()); }
    bool truncated() const { return request()["body_truncated"].boolean(); }
    QString rule() const { return shown(m_approval["rule"].str()); }
    QString reason() const {
        return capitalised(m_approval["reason"].str()).replace("the user's approval", "your approval");
    }
    /// Of {scope, name, offered}.
    QVariantList scopes() const;
    QString scopeLimit() const;
    /// What the chosen scope would allow; empty for once.
    QString grantWords() const { return shown(offerOf(m_scope)["words"].str()); }
    QString grantRule() const { return shown(offerOf(m_scope)["rule"].str(), Layout::KeepLines); }
    bool folded() const { return m_folded; }
    void setFolded(bool folded);
    bool ticked() const { return m_ticked; }
    void setTicked(bool ticked);
    QString waiting() const;
    bool open() const { return !m_withdrawn && m_stage == Stage::Waiting; }
    /// While the card is open these give the time left, and afterwards what became of it.
    QString glyph() const { return look().glyph; }
    QString word() const { return look().word; }
    int tone() const { return look().tone; }

    /// Unfolds the card and scrolls to it.
    void reveal();
    /// For the chosen scope.
    Q_INVOKABLE void allow(const QString& note = {});
    void allowOnce();
    Q_INVOKABLE void deny(const QString& note);

Q_SIGNALS:
    void changed();
    void scopeChanged();
    void foldedChanged();
    void tickedChanged();
    void wanted();

private:
    enum class Stage { Waiting, Sending, Allowed, Denied };

    const Json& request() const { return m_approval["request"]; }
    Json offerOf(const QString& scope) const;
    Look look() const;
    void answer(Json params, Stage outcome);
    void setStage(Stage stage);

    Connection& m_connection;
    Json m_approval;
    Stage m_stage = Stage::Waiting;
    QString m_scope = "once";
    int m_seconds = 15 * 60;
    bool m_folded = false;
    bool m_ticked = false;
    bool m_withdrawn = false;
    bool m_expired = false;
    QTimer m_countdown;
};

} // namespace nodgate::gui
