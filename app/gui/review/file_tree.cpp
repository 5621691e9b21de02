#include "app/gui/review/file_tree.h"

namespace nodgate::gui {

FileTree::FileTree(const ChangedFiles& files, const Review& review)
    : RowModel({"title", "detail", "mode", "glyph", "word", "tone", "flags", "chosen", "name", "depth",
                "file", "marked"}),
      m_files(files), m_review(review) {
    connect(&files, &ChangedFiles::changed, this, &FileTree::rebuild);
    connect(this, &FileTree::filterChanged, this, &FileTree::rebuild);
    connect(&review, &Review::changed, this, [this] { rowsChanged(0, count() - 1); });
}

void FileTree::rebuild() {
    std::vector<int> listed;
    for (int file = 0; file < m_files.count(); ++file) {
        if (m_files.titleOf(file).contains(m_filter.trimmed(), Qt::CaseInsensitive)) {
            listed.push_back(file);
        }
    }
    std::ranges::sort(listed, {}, [this](int file) -> const std::string& { return m_files.pathOf(file); });
    std::vector<Node> nodes;
    addNodes(nodes, listed, 0, 0);
    replaceRows(nodes.size(), [&] { m_nodes = std::move(nodes); });
}

void FileTree::addNodes(std::vector<Node>& nodes, std::span<const int> files, std::size_t start,
                        int depth) const {
    while (!files.empty()) {
        const std::string& first = m_files.pathOf(files.front());
        const std::size_t slash = first.find('/', start);
        if (slash == std::string::npos) {
            nodes.push_back({first, start, depth, files.front()});
            files = files.subspan(1);
            continue;
        }
        const auto outside = std::ranges::find_if_not(files, [&](int file) {
            return m_files.pathOf(file).compare(0, slash + 1, first, 0, slash + 1) == 0;
        });
        const std::span<const int> within(files.begin(), outside);
        const auto differs = std::ranges::mismatch(first, m_files.pathOf(within.back())).in1;
        const std::string folder = first.substr(0, first.rfind('/', differs - first.begin() - 1) + 1);
        nodes.push_back({folder, start, depth, -1});
        if (!m_closed.contains(folder) || !m_filter.isEmpty()) {
            addNodes(nodes, within, folder.size(), depth + 1);
        }
        files = files.subspan(within.size());
    }
}

void FileTree::toggleFolder(int row) {
    if (const std::string& folder = m_nodes.at(row).path; m_closed.erase(folder) == 0) {
        m_closed.insert(folder);
    }
    rebuild();
}

int FileTree::rowOf(int file) const {
    if (file < 0 || file >= m_files.count()) {
        return -1;
    }
    const auto found = std::ranges::find_if(m_nodes, [&](const Node& node) {
        return node.file == file || (node.file < 0 && m_filter.isEmpty() && m_closed.contains(node.path) &&
                                     m_files.pathOf(file).starts_with(node.path));
    });
    return found != m_nodes.end() ? static_cast<int>(found - m_nodes.begin()) : -1;
}

/// `marked` is viewed for a file, and closed for a folder.
QVariantList FileTree::values(int row) const {
    const Node& node = m_nodes[row];
    const QString name = shown(std::string_view(node.path).substr(node.nameStart));
    if (node.file < 0 || node.file >= m_files.count()) {
        return {shown(node.path), "",    "",   "folder",   tr("Folder"), Tone::Neutral,
                QVariantList(),   false, name, node.depth, -1,           m_closed.contains(node.path)};
    }
    const QString title = m_files.titleOf(node.file);
    return m_files.describe(node.file) << (title == shown(node.path) ? name : title) << node.depth
                                       << node.file << m_review.isViewed(node.file);
}

} // namespace nodgate::gui
