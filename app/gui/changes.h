#pragma once

#include "app/gui/changed_files.h"
#include "app/gui/connection.h"
#include "app/gui/patch_lines.h"

namespace nodgate::gui {

/// What a run has changed: its files, and as rows the lines of its patch.
class Changes : public nodgate::gui::RowModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The current run owns its changes")
    Q_PROPERTY(nodgate::gui::ChangedFiles* files READ files CONSTANT)
    Q_PROPERTY(bool landable READ landable NOTIFY changed)
    Q_PROPERTY(QString warnings READ warnings NOTIFY changed)
    Q_PROPERTY(bool loading READ loading NOTIFY changed)
    Q_PROPERTY(QString summary READ summary NOTIFY changed)
    Q_PROPERTY(QString error READ error NOTIFY changed)

public:
    explicit Changes(Connection& connection);

    int count() const override { return static_cast<int>(m_lines.size()); }
    ChangedFiles* files() { return &m_files; }
    /// The state of the run's files that these rows show; empty outside a git repository.
    const std::string& tree() const { return m_tree; }
    bool landable() const { return !m_tree.empty() && m_files.count() > 0; }
    QString warnings() const { return m_warnings; }
    bool loading() const { return m_loading; }
    QString summary() const { return m_files.summary(); }
    QString error() const { return m_error; }

    void setRun(const std::string& run);
    Q_INVOKABLE void refresh();
    /// The row at which the file with this index begins.
    Q_INVOKABLE int rowOfFile(int file) const { return m_fileRows.value(file); }

Q_SIGNALS:
    void changed();

private:
    QVariantList values(int row) const override;
    /// The index of the file whose heading this row is, or -1.
    int fileAt(int row) const;
    QString textOf(int row) const;
    void setDiff(const Json& diff, std::string patch);

    Connection& m_connection;
    std::string m_run;
    std::string m_patch;
    std::vector<PatchLine> m_lines;
    QList<int> m_fileRows;
    ChangedFiles m_files;
    std::string m_tree;
    QString m_warnings;
    QString m_error;
    bool m_loading = false;
    int m_generation = 0; ///< Only the newest request's reply counts.
};

} // namespace nodgate::gui
