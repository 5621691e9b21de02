#pragma once

#include "app/gui/connection.h"
#include "app/gui/patch_lines.h"
#include "app/gui/row_model.h"

namespace nodgate::gui {

/// What a run has changed: its files, and as rows the lines of its patch.
class Changes : public nodgate::gui::RowModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The current run owns its changes")
    Q_PROPERTY(nodgate::gui::RowModel* files READ files CONSTANT)
    Q_PROPERTY(bool loading READ loading NOTIFY changed)
    Q_PROPERTY(QString summary READ summary NOTIFY changed)
    Q_PROPERTY(QString error READ error NOTIFY changed)

public:
    explicit Changes(Connection& connection);

    int count() const override { return static_cast<int>(m_lines.size()); }
    RowModel* files() { return &m_files; }
    bool loading() const { return m_loading; }
    QString summary() const { return m_summary; }
    QString error() const { return m_error; }

    void setRun(const std::string& run);
    Q_INVOKABLE void refresh();
    /// The row at which the file with this index begins.
    Q_INVOKABLE int rowOfFile(int file) const { return m_fileRows.value(file); }

Q_SIGNALS:
    void changed();

private:
    QVariantList values(int row) const override;
    QString textOf(int row) const;
    void setPatch(const Json::Array& files, std::string patch);

    Connection& m_connection;
    std::string m_run;
    std::string m_patch;
    std::vector<PatchLine> m_lines;
    QList<int> m_fileRows;
    QStringList m_paths;
    EntryList m_files;
    QString m_summary;
    QString m_error;
    bool m_loading = false;
    int m_generation = 0; ///< Only the newest request's reply counts.
};

} // namespace nodgate::gui
