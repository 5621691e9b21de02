#pragma once

#include "app/gui/row_model.h"

namespace nodgate::gui {

class Workbench;

/// How well the letters of `query` occur, in their order, in `text`; negative where they do not.
/// Letters that start words or follow each other count most.
int fuzzyScore(const QString& query, const QString& text);

/// Runs, templates and enabled commands that match what is typed, best first. The rows are those of
/// the moment when it opened, so that none moves under a finger that is about to press Enter.
class CommandPalette : public nodgate::gui::RowModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the palette")
    Q_PROPERTY(QString query READ query WRITE setQuery NOTIFY queryChanged)
    Q_PROPERTY(nodgate::gui::RowModel* shortcuts READ shortcuts CONSTANT)

public:
    explicit CommandPalette(Workbench& app)
        : RowModel({"title", "detail", "keys", "glyph", "tone"}), m_app(app) {}

    int count() const override { return static_cast<int>(m_matches.size()); }
    QString query() const { return m_query; }
    void setQuery(const QString& query);
    /// For the help sheet: every shortcut, with its keys as `note`.
    RowModel* shortcuts() { return &m_shortcuts; }

    Q_INVOKABLE void refresh();
    Q_INVOKABLE void choose(int row);

Q_SIGNALS:
    void queryChanged();

private:
    struct Choice {
        Entry entry;
        std::function<void()> action;
        bool drastic = false;
    };

    QVariantList values(int row) const override;

    Workbench& m_app;
    QString m_query;
    std::vector<Choice> m_choices;
    std::vector<Choice> m_matches;
    EntryList m_shortcuts;
};

} // namespace nodgate::gui
