#include "app/gui/runs/run_options.h"

#include "app/gui/typed.h"

namespace nodgate::gui {
namespace {

struct OptionField {
    enum Kind { ForMachine, Text, List };

    const char* key;
    Kind kind;
    QString title;
    QString hint;
};

const std::vector<OptionField>& optionFields() {
    using enum OptionField::Kind;
    static const std::vector<OptionField> fields{
        {"name", Text, RunOptions::tr("Name"), RunOptions::tr("By default, the task's first line")},
        {"image", ForMachine, RunOptions::tr("Image"), RunOptions::tr("By default, devcontainer.json's")},
        {"cpus", ForMachine, RunOptions::tr("CPUs"), RunOptions::tr("A limit, such as 2")},
        {"memory", ForMachine, RunOptions::tr("Memory"), RunOptions::tr("A limit, such as 4g")},
        {"setup", Text, RunOptions::tr("Set-up command"), RunOptions::tr("Runs inside, before the agent")},
        {"copy", List, RunOptions::tr("Files to copy"), RunOptions::tr("Ignored files, one pattern a line")},
        {"hide", List, RunOptions::tr("Files to hide"), RunOptions::tr("One pattern a line, such as .env")},
        {"publish", List, RunOptions::tr("Published ports"), RunOptions::tr("PORT or HOST:PORT, one a line")},
        {"cache", List, RunOptions::tr("Caches"), RunOptions::tr("One a line, such as npm or ~/.m2")},
        {"read", List, RunOptions::tr("Read-only paths"), RunOptions::tr("One a line")},
        {"write", List, RunOptions::tr("Writable paths"), RunOptions::tr("One a line")}};
    return fields;
}

} // namespace

RunOptions::RunOptions()
    : RowModel({"key", "title", "hint", "applies", "value"}), m_texts(std::ssize(optionFields())) {}

int RunOptions::count() const {
    return static_cast<int>(m_texts.size());
}

bool RunOptions::applies(int row) const {
    return m_machine != Machine::None || optionFields()[row].kind != OptionField::ForMachine;
}

Json RunOptions::params() const {
    Json params = foldedParams();
    if (!m_identity.isEmpty()) {
        params.set("identity", m_identity.toStdString());
    }
    if (!m_skills.isEmpty()) {
        params.set("skills", stringsOf(m_skills));
    }
    return params;
}

Json RunOptions::foldedParams() const {
    Json params = Json::object();
    for (int row = 0; row < count(); ++row) {
        const OptionField& field = optionFields()[row];
        if (const QString text = m_texts[row].trimmed(); applies(row) && !text.isEmpty()) {
            params.set(field.key,
                       field.kind == OptionField::List ? typedList(text, '\n') : text.toStdString());
        }
    }
    if (m_uncommitted) {
        params.set("uncommitted", true);
    }
    if (m_mcp) {
        params.set("mcp", true);
    }
    if (m_disposable) {
        params.set("persistence", "disposable");
    }
    return params;
}

void RunOptions::fill(const Json& settings) {
    for (int row = 0; row < count(); ++row) {
        const Json& value = settings[optionFields()[row].key];
        m_texts[row] = QString::fromStdString(value.isArray() ? join(value.toStrings(), "\n") : value.str());
    }
    m_identity = shown(settings["identity"].str());
    m_skills = shownLines(settings["skills"]).split('\n', Qt::SkipEmptyParts);
    m_mcp = settings["mcp"].boolean();
    m_uncommitted = settings["uncommitted"].boolean();
    m_disposable = equalsIgnoringCase(settings["persistence"].str(), "disposable");
    rowsChanged(0, count() - 1);
    Q_EMIT edited();
}

void RunOptions::setMachine(Machine machine) {
    if (std::exchange(m_machine, machine) != machine) {
        rowsChanged(0, count() - 1);
        Q_EMIT edited();
    }
}

void RunOptions::setText(int row, const QString& text) {
    if (std::exchange(m_texts[row], text) != text) {
        rowsChanged(row, row);
        Q_EMIT edited();
    }
}

QVariantList RunOptions::values(int row) const {
    const OptionField& field = optionFields()[row];
    const bool provided = m_machine == Machine::Provided && std::string_view(field.key) == "image";
    return {QString(field.key), field.title, provided ? tr("The provider's image or template") : field.hint,
            applies(row), m_texts[row]};
}

} // namespace nodgate::gui
