#pragma once

#include "app/gui/row_model.h"

#include <QDir>

namespace nodgate::gui {

/// A typed path, and as rows what lies around it. Qt 6.4's own Quick dialogs cannot be read on a
/// dark palette, and replace a file without a word.
class PathPicker : public nodgate::gui::RowModel {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(int mode MEMBER m_mode NOTIFY changed)
    Q_PROPERTY(QString path READ path WRITE setPath NOTIFY changed)
    Q_PROPERTY(bool acceptable READ acceptable NOTIFY changed)
    Q_PROPERTY(QString problem READ problem NOTIFY changed)
    Q_PROPERTY(bool replaces READ replaces NOTIFY changed)

public:
    enum Mode { OpenFolder, OpenFile, SaveFile };
    Q_ENUM(Mode)

    explicit PathPicker(QObject* parent = nullptr);

    int count() const override { return static_cast<int>(m_entries.size()); }
    QString path() const { return m_path; }
    void setPath(const QString& path);
    bool acceptable() const { return problem().isEmpty(); }
    /// Why the path cannot be taken; else empty.
    QString problem() const;
    /// Whether saving here would replace a file.
    bool replaces() const;

    /// Enters the folder, or names the file, of this row.
    Q_INVOKABLE void choose(int row);

Q_SIGNALS:
    void changed();

private:
    QVariantList values(int row) const override;

    int m_mode = OpenFolder;
    QString m_path;
    QFileInfoList m_entries;
};

} // namespace nodgate::gui
