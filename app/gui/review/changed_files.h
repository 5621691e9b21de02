#pragma once

#include "app/gui/look.h"

#include <set>

namespace nodgate::gui {

/// The files of a diff, and which of them the user has chosen to land.
class ChangedFiles : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The changes own their files")
    Q_PROPERTY(int count READ count NOTIFY changed)
    Q_PROPERTY(int chosenCount READ chosenCount NOTIFY changed)
    Q_PROPERTY(int flaggedCount READ flaggedCount NOTIFY changed)

public:
    int count() const { return static_cast<int>(m_files.size()); }
    int chosenCount() const { return static_cast<int>(chosenPaths().size()); }
    int flaggedCount() const;
    std::vector<std::string> chosenPaths() const;
    const std::string& pathOf(int row) const { return m_files[row]["path"].str(); }
    /// -1 where it is not listed.
    int rowOf(const std::string& path) const;
    /// Its title, counts, mode, glyph, word, tone, flags, and whether it is chosen.
    QVariantList describe(int row) const;
    /// The path; for a rename, both.
    QString titleOf(int row) const;
    QVariantList flagsOf(int row) const;
    QString summary() const;

    /// The paths that are not chosen.
    std::set<std::string> leftOut() const;
    void setFiles(Json::Array files, const std::set<std::string>& leftOut);
    Q_INVOKABLE void toggle(int row);
    /// Chooses all, or none where all are chosen.
    Q_INVOKABLE void toggleAll();

Q_SIGNALS:
    void changed();

private:
    Json::Array m_files;
    std::vector<bool> m_chosen;
};

} // namespace nodgate::gui
