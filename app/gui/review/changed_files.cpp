#include "app/gui/review/changed_files.h"

#include <algorithm>

namespace nodgate::gui {
namespace {

QString countsText(std::int64_t added, std::int64_t removed) {
    return QStringLiteral("+%1 −%2").arg(added).arg(removed);
}

QString modeWord(const std::string& mode) {
    static const std::map<std::string, QString> words{{"100644", ChangedFiles::tr("file")},
                                                      {"100755", ChangedFiles::tr("executable")},
                                                      {"120000", ChangedFiles::tr("symlink")},
                                                      {"160000", ChangedFiles::tr("submodule")}};
    return words.contains(mode) ? words.at(mode) : shown(mode);
}

/// Empty where the mode holds no surprise.
QString modeText(const Json& file) {
    const std::string& status = file["status"].str();
    const std::string& mode = file["mode"].str();
    if (status == "added") {
        return mode == "100644" ? QString() : modeWord(mode);
    }
    const bool same = status == "deleted" || mode == file["old_mode"].str();
    return same ? QString() : modeWord(file["old_mode"].str()) + " → " + modeWord(mode);
}

} // namespace

int ChangedFiles::rowOf(const std::string& path) const {
    const auto found =
        std::ranges::find_if(m_files, [&path](const Json& file) { return file["path"].str() == path; });
    return found != m_files.end() ? static_cast<int>(found - m_files.begin()) : -1;
}

int ChangedFiles::flaggedCount() const {
    return static_cast<int>(
        std::ranges::count_if(m_files, [](const Json& file) { return !file["flags"].items().empty(); }));
}

std::vector<std::string> ChangedFiles::chosenPaths() const {
    std::vector<std::string> paths;
    for (int row = 0; row < count(); ++row) {
        if (m_chosen[row]) {
            paths.push_back(m_files[row]["path"].str());
        }
    }
    return paths;
}

QString ChangedFiles::titleOf(int row) const {
    const std::string& path = m_files[row]["path"].str();
    const std::string& oldPath = m_files[row]["old_path"].str();
    return shown(oldPath.empty() || oldPath == path ? path : oldPath + " → " + path);
}

QVariantList ChangedFiles::flagsOf(int row) const {
    QVariantList flags;
    for (const Json& flag : m_files[row]["flags"].items()) {
        flags << remark(lookOfFlag(flag), shown(flag["reason"].str()));
    }
    return flags;
}

QString ChangedFiles::summary() const {
    std::int64_t added = 0;
    std::int64_t removed = 0;
    for (const Json& file : m_files) {
        added += file["added"].integer();
        removed += file["removed"].integer();
    }
    const QString text = count() == 1 ? tr("%1 file changed") : tr("%1 files changed");
    return m_files.empty() ? QString() : text.arg(count()) + " · " + countsText(added, removed);
}

std::set<std::string> ChangedFiles::leftOut() const {
    std::set<std::string> paths;
    for (int row = 0; row < count(); ++row) {
        if (!m_chosen[row]) {
            paths.insert(m_files[row]["path"].str());
        }
    }
    return paths;
}

void ChangedFiles::setFiles(Json::Array files, const std::set<std::string>& leftOut) {
    m_files = std::move(files);
    m_chosen.clear();
    for (const Json& file : m_files) {
        m_chosen.push_back(!leftOut.contains(file["path"].str()));
    }
    Q_EMIT changed();
}

void ChangedFiles::toggle(int row) {
    m_chosen.at(row).flip();
    Q_EMIT changed();
}

void ChangedFiles::toggleAll() {
    m_chosen.assign(m_files.size(), chosenCount() < count());
    Q_EMIT changed();
}

QVariantList ChangedFiles::describe(int row) const {
    const Json& file = m_files[row];
    const Look look = lookOfFile(file);
    return {titleOf(row),
            file["binary"].boolean() ? tr("binary")
                                     : countsText(file["added"].integer(), file["removed"].integer()),
            modeText(file),
            look.glyph,
            look.word,
            look.tone,
            flagsOf(row),
            m_chosen[row]};
}

} // namespace nodgate::gui
