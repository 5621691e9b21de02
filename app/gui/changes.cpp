#include "app/gui/changes.h"

namespace nodgate::gui {
namespace {

QString countsText(std::int64_t added, std::int64_t removed) {
    return QStringLiteral("+%1 −%2").arg(added).arg(removed);
}

Entry entryOfFile(const Json& file) {
    const std::string& path = file["path"].str();
    const std::string& oldPath = file["old_path"].str();
    return {.title = shown(oldPath.empty() || oldPath == path ? path : oldPath + " → " + path),
            .detail = file["binary"].boolean()
                          ? Changes::tr("binary")
                          : countsText(file["added"].integer(), file["removed"].integer()),
            .look = lookOfFile(file)};
}

QString summaryOfFiles(const Json::Array& files) {
    std::int64_t added = 0;
    std::int64_t removed = 0;
    for (const Json& file : files) {
        added += file["added"].integer();
        removed += file["removed"].integer();
    }
    const QString text = files.size() == 1 ? Changes::tr("%1 file changed") : Changes::tr("%1 files changed");
    return files.empty() ? QString() : text.arg(files.size()) + " · " + countsText(added, removed);
}

Tone::Value toneOfLine(PatchLine::Kind kind) {
    switch (kind) {
    case PatchLine::Added:
        return Tone::Good;
    case PatchLine::Removed:
        return Tone::Bad;
    case PatchLine::Hunk:
        return Tone::Accent;
    default:
        return Tone::Neutral;
    }
}

} // namespace

Changes::Changes(Connection& connection)
    : RowModel({"line", "oldNumber", "newNumber", "sign", "tone", "isFile", "isCode"}),
      m_connection(connection) {}

void Changes::setRun(const std::string& run) {
    m_run = run;
    ++m_generation;
    m_loading = false;
    setPatch({}, {});
}

void Changes::refresh() {
    if (m_run.empty()) {
        return;
    }
    m_loading = true;
    Q_EMIT changed();
    const int generation = ++m_generation;
    m_connection.call(
        "run.diff", Json::object({{"run", m_run}}),
        [this, generation](const Json& result, std::string& patch) {
            if (generation == m_generation) {
                m_loading = false;
                setPatch(result["files"].items(), std::move(patch));
            }
        },
        [this, generation](const Error& error) {
            if (generation == m_generation) {
                m_loading = false;
                m_error = shown(error);
                Q_EMIT changed();
            }
        });
}

void Changes::setPatch(const Json::Array& files, std::string patch) {
    std::vector<Entry> entries;
    QStringList paths;
    for (const Json& file : files) {
        paths << entries.emplace_back(entryOfFile(file)).title;
    }
    std::vector<PatchLine> lines = splitPatch(patch);
    replaceRows(lines.size(), [&] {
        m_patch = std::move(patch);
        m_lines = std::move(lines);
        m_paths = paths;
        m_fileRows.clear();
        for (int row = 0; row < count(); ++row) {
            if (m_lines[row].kind == PatchLine::File) {
                m_fileRows << row;
            }
        }
    });
    m_files.setEntries(std::move(entries));
    m_summary = summaryOfFiles(files);
    m_error.clear();
    Q_EMIT changed();
}

QString Changes::textOf(int row) const {
    const PatchLine& line = m_lines[row];
    // Where list and patch disagree, the patch's own header is shown: never another file's name.
    if (line.kind == PatchLine::File && m_paths.size() == m_fileRows.size()) {
        return m_paths[std::ranges::lower_bound(m_fileRows, row) - m_fileRows.begin()];
    }
    return shown(std::string_view(m_patch).substr(line.offset, line.size), Layout::KeepLines)
        .replace('\t', "    ");
}

QVariantList Changes::values(int row) const {
    const PatchLine& line = m_lines[row];
    const auto number = [](int value) { return value > 0 ? QString::number(value) : QString(); };
    const QString sign = line.kind == PatchLine::Added ? "+" : line.kind == PatchLine::Removed ? "−" : "";
    return {textOf(row),
            number(line.oldNumber),
            number(line.newNumber),
            sign,
            static_cast<int>(toneOfLine(line.kind)),
            line.kind == PatchLine::File,
            line.kind >= PatchLine::Context};
}

} // namespace nodgate::gui
