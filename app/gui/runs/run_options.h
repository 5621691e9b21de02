#pragma once

#include "app/gui/row_model.h"

namespace nodgate::gui {

/// What the new-run form may leave unset: switches, identity and skills, and as rows the text fields under
/// More.
class RunOptions : public nodgate::gui::RowModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The form owns its options")
    Q_PROPERTY(bool uncommitted MEMBER m_uncommitted NOTIFY edited)
    Q_PROPERTY(bool disposable MEMBER m_disposable NOTIFY edited)
    Q_PROPERTY(bool mcp MEMBER m_mcp NOTIFY edited)
    Q_PROPERTY(QString identity MEMBER m_identity NOTIFY edited)
    Q_PROPERTY(QStringList skills MEMBER m_skills NOTIFY edited)
    Q_PROPERTY(int setCount READ setCount NOTIFY edited)

public:
    /// What the run gets that takes an image and limits.
    enum class Machine { None, Container, Provided };

    RunOptions();

    int count() const override;
    /// How many options under More the next run would get, so that none acts unseen.
    int setCount() const { return static_cast<int>(foldedParams().members().size()); }
    /// Members for `run.start`: those that are set, and apply to the runtime.
    Json params() const;

    void fill(const Json& settings);
    void setMachine(Machine machine);
    Q_INVOKABLE void setText(int row, const QString& text);

Q_SIGNALS:
    void edited();

private:
    QVariantList values(int row) const override;
    bool applies(int row) const;
    Json foldedParams() const;

    QStringList m_texts;
    QString m_identity;
    QStringList m_skills;
    bool m_mcp = false;
    Machine m_machine = Machine::None;
    bool m_uncommitted = false;
    bool m_disposable = false;
};

} // namespace nodgate::gui
