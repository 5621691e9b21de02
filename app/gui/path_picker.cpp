#include "app/gui/path_picker.h"

namespace nodgate::gui {

QString absolutePath(const QString& typed) {
    const QString path = typed.trimmed();
    const bool inHome = path == "~" || path.startsWith("~/");
    return QDir::current().absoluteFilePath(inHome ? QDir::homePath() + path.mid(1) : path);
}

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

bool PathPicker::acceptable() const {
    const QFileInfo named(absolutePath(m_path));
    if (m_mode == SaveFile) {
        return !named.isDir() && named.dir().exists();
    }
    return m_mode == OpenFolder ? named.isDir() : named.isFile();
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
