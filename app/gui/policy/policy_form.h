#pragma once

#include "app/gui/policy/policy_draft.h"
#include "app/gui/policy/policy_layout.h"
#include "app/gui/row_model.h"

namespace nodgate::gui {

/// The draft as a form: a row for each section's head, each rule, and each button that adds one. It keeps
/// nothing of its own, so every change is a change of the text.
class PolicyForm : public nodgate::gui::RowModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The policy editor owns its form")
    Q_PROPERTY(QString obstacle READ obstacle NOTIFY changed)
    Q_PROPERTY(QVariantList presets READ presets NOTIFY changed)

public:
    explicit PolicyForm(PolicyDraft& draft);

    int count() const override { return static_cast<int>(m_rows.size()); }
    /// Why the form cannot change this text; else empty.
    QString obstacle() const;
    /// Of {name, description, whole, chosen, inherited}.
    QVariantList presets() const;

    /// Shows `text` at the row that `path` lies in.
    void setFault(const QString& path, const QString& text);
    void setMarked(const QString& path);
    int rowOf(const QString& path) const;

    Q_INVOKABLE void setValue(int row, int cell, const QString& value);
    Q_INVOKABLE void addRule(int row);
    Q_INVOKABLE void removeRule(int row);
    Q_INVOKABLE void togglePreset(const QString& name);

Q_SIGNALS:
    void changed();
    void ruleAdded(int row);

private:
    enum class Kind { Head, Rule, Adder };

    struct Row {
        Kind kind;
        const PolicySection* section;
        QString path; ///< Of a rule, such as "network.rules[0]".
    };

    static std::vector<PolicySection> layOut();
    void rebuild();
    QVariantList values(int row) const override;
    Json at(const QString& path) const;
    QStringList listAt(const QString& path) const;

    PolicyDraft& m_draft;
    std::vector<PolicySection> m_sections;
    std::vector<Row> m_rows;
    /// The last text that was well formed, so that the form stays while the YAML is being typed.
    std::optional<yamledit::Document> m_shown;
    QString m_faultPath;
    QString m_fault;
    QString m_marked;
};

} // namespace nodgate::gui
