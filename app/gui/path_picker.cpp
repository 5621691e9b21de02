#include "app/gui/path_picker.h"

#include "app/gui/typed.h"

namespace nodgate::gui {

PathPicker::PathPicker(QObject* parent) : RowModel({"name", "glyph"}) {
    setParent(parent);
}

void PathPicker::setPath(const QString& path) {
    const QFileInfo named(absolutePath(path));
    const QDir folder(named.isDir() ? named.filePath() : named.path());
    const QDir::Filters kinds = m_mode == OpenFolder ? QDir::Dirs : QDir::Dirs | QDir::Files;
    const QFileInfoList entries = folder.entryInfoList(
        kinds | (folder.isRoot() ? QDir::NoDotAndDotDot : QDir::NoDot), QDir::DirsFirst | QDir::IgnoreCase);
    if (entries != m_entries) {
        beginResetModel();
        m_entries = entries;
        endResetModel();
    }
    m_path = path;
    Q_EMIT changed();
}

QString PathPicker::problem() const {
    const QFileInfo named(absolutePath(m_path));
    if (m_mode == OpenFolder) {
        return named.isDir() ? QString() : tr("There is no such folder.");
    }
    if (named.isDir()) {
        return m_mode == SaveFile ? tr("Add a name for the file.") : tr("Pick a file.");
    }
    if (!named.dir().exists()) {
        return tr("There is no folder %1").arg(shown(named.path().toStdString()));
    }
    if (m_mode == SaveFile) {
        return QFileInfo(named.path()).isWritable() ? QString() : tr("You may not write in this folder.");
    }
    return named.isFile() ? QString() : tr("There is no such file.");
}

bool PathPicker::replaces() const {
    return m_mode == SaveFile && QFileInfo(absolutePath(m_path)).isFile();
}

void PathPicker::choose(int row) {
    const QFileInfo entry = m_entries.value(row);
    const QFileInfo named(absolutePath(m_path));
    const bool keepsName = m_mode == SaveFile && entry.isDir() && !named.isDir();
    setPath(QDir::cleanPath(entry.filePath() + (keepsName ? '/' + named.fileName() : QString())));
}

QVariantList PathPicker::values(int row) const {
    const QFileInfo& entry = m_entries[row];
    return {shown(entry.fileName().toStdString()), entry.isDir() ? "folder" : "file"};
}

} // namespace nodgate::gui
