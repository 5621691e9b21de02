#include "app/gui/changes.h"

namespace nodgate::gui {
namespace {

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
    : RowModel({"line", "oldNumber", "newNumber", "sign", "tone", "isFile", "isCode", "flags"}),
      m_connection(connection) {}

void Changes::setRun(const std::string& run) {
    m_run = run;
    ++m_generation;
    m_loading = false;
    setDiff({}, {});
}

void Changes::refresh() {
    if (m_run.empty()) {
        return;
    }
    m_loading = true;
    Q_EMIT changed();
    const int generation = ++m_generation;
    m_connection.call(
        "run.diff", Json::object({{"run", m_run}, {"review", true}}),
        [this, generation](const Json& result, std::string& patch) {
            if (generation == m_generation) {
                m_loading = false;
                setDiff(result, std::move(patch));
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

void Changes::setDiff(const Json& diff, std::string patch) {
    m_files.setFiles(diff["files"].items());
    std::vector<PatchLine> lines = splitPatch(patch);
    replaceRows(lines.size(), [&] {
        m_patch = std::move(patch);
        m_lines = std::move(lines);
        m_fileRows.clear();
        for (int row = 0; row < count(); ++row) {
            if (m_lines[row].kind == PatchLine::File) {
                m_fileRows << row;
            }
        }
    });
    m_tree = diff["tree"].str();
    m_warnings = shownLines(diff["warnings"]);
    m_error.clear();
    Q_EMIT changed();
}

int Changes::fileAt(int row) const {
    // Where list and patch disagree, the patch's own header is shown: never another file's name.
    const bool known = m_lines[row].kind == PatchLine::File && m_files.count() == m_fileRows.size();
    return known ? static_cast<int>(std::ranges::lower_bound(m_fileRows, row) - m_fileRows.begin()) : -1;
}

QString Changes::textOf(int row) const {
    if (const int file = fileAt(row); file >= 0) {
        return m_files.titleOf(file);
    }
    const PatchLine& line = m_lines[row];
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
            line.kind >= PatchLine::Context,
            fileAt(row) >= 0 ? m_files.flagsOf(fileAt(row)) : QVariantList()};
}

} // namespace nodgate::gui
