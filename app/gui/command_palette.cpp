#include "app/gui/command_palette.h"

#include "app/gui/runs/run_facts.h"
#include "app/gui/workbench.h"

namespace nodgate::gui {

int fuzzyScore(const QString& query, const QString& text) {
    constexpr int none = -1'000'000;
    const QString letters = query.toCaseFolded().remove(' ');
    const QString folded = text.toCaseFolded();
    // best[at]: the best score of the letters so far, with the last of them at `at`.
    std::vector<int> best(folded.size(), none);
    int result = 0;
    for (qsizetype letter = 0; letter < letters.size() && result >= 0; ++letter) {
        int earlier = letter == 0 ? 0 : none;
        int adjacent = none;
        result = none;
        for (qsizetype at = 0; at < folded.size(); ++at) {
            const int start = at == 0 ? 10 : (folded[at - 1].isLetterOrNumber() ? 0 : 8);
            const int score = folded[at] == letters[letter] ? std::max(earlier + start, adjacent + 9) : none;
            adjacent = std::exchange(best[at], score);
            earlier = std::max(earlier, adjacent);
            result = std::max(result, score);
        }
    }
    return result;
}

void CommandPalette::refresh() {
    m_choices.clear();
    std::vector<Entry> shortcuts;
    std::vector<Choice> ended;
    for (int at = 0; at < m_app.runList().count(); ++at) {
        const Json& run = m_app.runList().at(at);
        const Look look = lookOfRun(run);
        const QString id = QString::fromStdString(run["id"].str());
        (groupOf(run) == RunGroup::NeedsYou ? m_choices : ended)
            .push_back({{id, shown(run["name"].str()), look.word + " · " + placeOf(run), {}, look},
                        [this, id] { m_app.showRun(id); }});
    }
    for (const Json& workflow : m_app.workflows()->known().all()) {
        const Look look = lookOfProgress(workflow);
        const QString id = QString::fromStdString(workflow["id"].str());
        (look.tone == Tone::Warn ? m_choices : ended)
            .push_back({{id,
                         shown(workflow["name"].str()),
                         tr("%1 · workflow").arg(look.word),
                         {},
                         {"workflow", {}, look.tone}},
                        [this, id] { m_app.workflows()->show(id); }});
    }
    for (const WindowCommand& command : m_app.commands()->all()) {
        const Entry entry{{}, command.title, {}, m_app.commands()->keysOf(command.id), {command.glyph}};
        if (command.isEnabled() && command.id != "palette") {
            m_choices.push_back(
                {entry, [this, id = command.id] { m_app.commands()->run(id); }, command.drastic});
        }
        if (!entry.note.isEmpty()) {
            shortcuts.push_back(entry);
        }
    }
    TemplateList& templates = *m_app.templates();
    templates.refresh();
    for (int at = 0; at < templates.count(); ++at) {
        m_choices.push_back({{{},
                              tr("Start “%1”").arg(shown(templates.at(at).first)),
                              templates.detailOf(at),
                              {},
                              {"bookmark"}},
                             [this, at] { m_app.startTemplate(at); }});
    }
    m_choices.insert(m_choices.end(), ended.begin(), ended.end());
    m_shortcuts.setEntries(std::move(shortcuts));
    setQuery({});
}

void CommandPalette::setQuery(const QString& query) {
    constexpr qsizetype longest = 100;
    m_query = query.left(longest);
    std::multimap<int, const Choice*, std::greater<>> ranked;
    for (const Choice& choice : m_choices) {
        const Entry& entry = choice.entry;
        if (choice.drastic && !m_query.isEmpty() &&
            (m_query.size() < 4 || !entry.title.startsWith(m_query, Qt::CaseInsensitive))) {
            continue;
        }
        const bool byId = m_query.size() >= 4 && entry.key.startsWith(m_query);
        // A match in the title alone counts double.
        const int score = byId ? 1000
                               : std::max(2 * fuzzyScore(m_query, entry.title),
                                          fuzzyScore(m_query, entry.title + ' ' + entry.detail));
        // Letters that are merely scattered through a text are no match.
        if (score >= 3 * m_query.trimmed().size()) {
            ranked.emplace(score, &choice);
        }
    }
    replaceRows(ranked.size(), [&] {
        m_matches.clear();
        for (const auto& [score, choice] : ranked) {
            m_matches.push_back(*choice);
        }
    });
    Q_EMIT queryChanged();
}

void CommandPalette::choose(int row) {
    if (row >= 0 && row < count()) {
        const std::function<void()> action = m_matches[row].action;
        action();
    }
}

QVariantList CommandPalette::values(int row) const {
    const Entry& entry = m_matches[row].entry;
    return {entry.title, entry.detail, entry.note, entry.look.glyph, entry.look.tone};
}

} // namespace nodgate::gui
