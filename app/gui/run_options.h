#pragma once

#include "app/gui/row_model.h"

namespace nodgate::gui {

/// What the new-run form keeps under More: two switches, and as rows its text fields.
class RunOptions : public nodgate::gui::RowModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The form owns its options")
    Q_PROPERTY(bool uncommitted MEMBER m_uncommitted NOTIFY edited)
    Q_PROPERTY(bool disposable MEMBER m_disposable NOTIFY edited)
    Q_PROPERTY(int setCount READ setCount NOTIFY edited)

public:
    RunOptions();

    int count() const override;
    /// How many options the next run would get, so that none acts unseen.
    int setCount() const { return static_cast<int>(params().members().size()); }
    /// Members for `run.start`: those that are set, and apply to the runtime.
    Json params() const;

    void fill(const Json& settings);
    void setRuntime(const QString& runtime);
    Q_INVOKABLE void setText(int row, const QString& text);

Q_SIGNALS:
    void edited();

private:
    QVariantList values(int row) const override;
    bool applies(int row) const;

    QStringList m_texts;
    bool m_container = false;
    bool m_uncommitted = false;
    bool m_disposable = false;
};

} // namespace nodgate::gui
