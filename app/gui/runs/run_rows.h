#pragma once

#include "app/gui/runs/run_usage.h"
#include "app/gui/settings.h"

namespace nodgate::gui {

/// The runs as the sidebar lists them: those that match the search, under headings that can be folded.
class RunRows : public nodgate::gui::RowModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the rows")
    Q_PROPERTY(QString search READ search WRITE setSearch NOTIFY searchChanged)
    /// How many runs need the user, whatever the search shows.
    Q_PROPERTY(int needing MEMBER m_needing NOTIFY needingChanged)

public:
    RunRows(const RunList& runs, const RunUsage& usage, WindowSettings& settings);

    int count() const override { return static_cast<int>(m_rows.size()); }
    QString search() const { return m_search; }
    /// A run matches where it has every word, in any letter case.
    void setSearch(const QString& search);

    Q_INVOKABLE void toggleGroup(int group);
    /// -1 where the run is not listed.
    Q_INVOKABLE int rowOf(const QString& run) const;
    /// The listed run that lies `steps` after this one, or the last that way. From a run that is not
    /// listed, the first.
    Q_INVOKABLE QString neighbour(const QString& run, int steps) const;

Q_SIGNALS:
    void searchChanged();
    void needingChanged();

private:
    struct Row {
        std::string run;
        RunGroup group;
        int groupSize; ///< Set in a group's first row, which carries its heading.
        bool folded;
        mutable QVariantList values;
    };

    QVariantList values(int row) const override;
    QVariantList valuesOf(const Row& row) const;
    void rebuild();

    const RunList& m_runs;
    const RunUsage& m_usage;
    WindowSettings& m_settings;
    std::vector<Row> m_rows;
    QString m_search;
    QTimer m_minute; ///< For the ages.
    int m_needing = 0;
    int m_folded; ///< A bit a group.
};

} // namespace nodgate::gui
