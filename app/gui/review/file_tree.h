#pragma once

#include "app/gui/review/review.h"

#include <set>
#include <span>

namespace nodgate::gui {

/// The changed files under their folders. A folder that holds only one folder shares its row.
class FileTree : public nodgate::gui::RowModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The changes own their tree")
    Q_PROPERTY(QString filter MEMBER m_filter NOTIFY filterChanged)

public:
    FileTree(const ChangedFiles& files, const Review& review);

    int count() const override { return static_cast<int>(m_nodes.size()); }
    Q_INVOKABLE void toggleFolder(int row);
    /// The file's row, or that of the closed folder that hides it; else -1.
    Q_INVOKABLE int rowOf(int file) const;

Q_SIGNALS:
    void filterChanged();

private:
    struct Node {
        std::string path; ///< A folder's ends in a slash.
        std::size_t nameStart;
        int depth;
        int file; ///< -1 for a folder.
    };

    QVariantList values(int row) const override;
    void rebuild();
    void addNodes(std::vector<Node>& nodes, std::span<const int> files, std::size_t start, int depth) const;

    const ChangedFiles& m_files;
    const Review& m_review;
    QString m_filter;
    std::set<std::string> m_closed;
    std::vector<Node> m_nodes;
};

} // namespace nodgate::gui
