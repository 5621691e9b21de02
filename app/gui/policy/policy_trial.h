#pragma once

#include "app/gui/tool.h"

namespace nodgate::gui {

/// The box in which an action is tried against the draft. `nodgate check` decides; nothing is done.
class PolicyTrial : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The policy editor owns its trial")
    Q_PROPERTY(QString kind MEMBER m_kind NOTIFY asked)
    Q_PROPERTY(QString input MEMBER m_input NOTIFY asked)
    Q_PROPERTY(QString hint READ hint NOTIFY asked)
    Q_PROPERTY(QVariantMap result MEMBER m_result NOTIFY answered)

public:
    explicit PolicyTrial(const Connection& connection);

    QString hint() const;
    /// The file to decide by; empty while the draft is being checked, or has a fault.
    void setPolicy(const QString& file);
    /// Fills in the action that was `denied` (a receipt's detail), or else one that this rule of the
    /// section is about. False where there is none.
    bool tryRule(const std::string& section, const Json& rule, const Json& denied);
    /// `{verdict, word, glyph, tone, rule, reason, findings}`; empty while there is no answer.
    const QVariantMap& result() const { return m_result; }

Q_SIGNALS:
    void asked();
    void answered();

private:
    std::string actionLine() const;
    void decide();
    void show(const Json& decision);

    Tool m_tool;
    QTimer m_delay;
    QString m_policy;
    QString m_kind = "http";
    QString m_input;
    QVariantMap m_result;
};

} // namespace nodgate::gui
