#include "app/gui/review/review.h"

#include "app/gui/runs/run_list.h"
#include "core/rpc/client.h"

namespace nodgate::gui {

Review::Review(Connection& connection, const ChangedFiles& files, DiffRows& rows)
    : m_connection(connection), m_files(files), m_rows(rows) {
    rows.setNotes(notesForRows());
    m_unsaved.setInterval(400);
    connect(&m_unsaved, &QTimer::timeout, this, &Review::store);
}

void Review::setRun(const std::string& run) {
    store();
    m_run = run;
    m_notes = {};
    m_open = -1;
    m_unreadable = m_sending = false;
    m_error.clear();
    try {
        m_notes = run.empty() ? ReviewNotes() : ReviewNotes::load(file());
    } catch (const Error& error) {
        m_unreadable = true;
        m_error = tr("%1 cannot be read: %2\nMarks and comments are not kept until you mend or delete it.")
                      .arg(shown(file().string()), shown(error.what()));
    }
    std::erase_if(m_notes.comments, [](const LineComment& each) { return trimmed(each.text).empty(); });
    Q_EMIT editingChanged();
}

void Review::store() {
    if (m_unsaved.isActive() && !m_unreadable) {
        try {
            m_notes.save(file());
        } catch (const Error& error) {
            m_error = tr("Your marks and comments were not saved: %1").arg(shown(error));
            Q_EMIT changed();
        }
    }
    m_unsaved.stop();
}

DiffRows::Notes Review::notesForRows() {
    return {
        .heading =
            [this](int file) {
                return matches() ? QVariantMap{{"title", m_files.titleOf(file)},
                                               {"flags", m_files.flagsOf(file)},
                                               {"viewed", isViewed(file)}}
                                 : QVariantMap();
            },
        .folded = [this](int file) { return isViewed(file); },
        .comment =
            [this](int line) {
                const auto found = m_placed.find(line);
                if (found == m_placed.end()) {
                    return QVariantMap();
                }
                const LineComment& comment = m_notes.comments[found->second];
                return QVariantMap{{"text", shown(comment.text, Layout::KeepLines)}, {"sent", comment.sent}};
            }};
}

/// The nearest line with the text that was commented on, since the agent may have moved it.
int Review::lineOf(const LineComment& comment) const {
    const PatchText& patch = m_rows.patch();
    const int file = matches() ? m_files.rowOf(comment.path) : -1;
    int best = -1;
    int bestDistance = INT_MAX;
    for (int line = file >= 0 ? patch.startOf(file) : 0; file >= 0 && line < patch.startOf(file + 1);
         ++line) {
        const PatchLine& cut = patch.lines()[line];
        const int number = comment.onRemoved ? cut.oldNumber : cut.newNumber;
        if (number > 0 && (cut.kind == PatchLine::Removed) == comment.onRemoved && !m_placed.contains(line) &&
            std::abs(number - comment.number) < bestDistance &&
            revealed(patch.textOf(line), Layout::KeepLines) == comment.quote) {
            best = line;
            bestDistance = std::abs(number - comment.number);
        }
    }
    return best;
}

void Review::place() {
    m_viewed.assign(matches() ? m_files.count() : 0, false);
    for (int file = 0; file < std::ssize(m_viewed); ++file) {
        const auto mark = m_notes.viewed.find(m_files.pathOf(file));
        m_viewed[file] = mark != m_notes.viewed.end() && mark->second == m_rows.patch().digestOf(file);
    }
    m_placed.clear();
    for (int index = 0; index < std::ssize(m_notes.comments); ++index) {
        LineComment& comment = m_notes.comments[index];
        if (const int line = lineOf(comment); line >= 0) {
            const PatchLine& cut = m_rows.patch().lines()[line];
            comment.number = comment.onRemoved ? cut.oldNumber : cut.newNumber;
            m_placed[line] = index;
        }
    }
    m_rows.arrange();
    Q_EMIT changed();
}

int Review::unsentCount() const {
    return static_cast<int>(std::ranges::count_if(
        m_notes.comments, [](const LineComment& each) { return !each.sent && !trimmed(each.text).empty(); }));
}

int Review::strayCount() const {
    return unsentCount() - static_cast<int>(std::ranges::count_if(m_placed, [this](const auto& entry) {
               return !m_notes.comments[entry.second].sent &&
                      !trimmed(m_notes.comments[entry.second].text).empty();
           }));
}

void Review::toggleViewed(int file) {
    if (file < 0 || file >= std::ssize(m_viewed)) {
        return;
    }
    m_notes.viewed[m_files.pathOf(file)] = isViewed(file) ? "" : m_rows.patch().digestOf(file);
    m_unsaved.start();
    place();
    m_rows.showFile(file);
}

QString Review::editing() const {
    const LineComment* open = m_open >= 0 ? &m_notes.comments[m_open] : nullptr;
    return open != nullptr ? tr("%1, line %2").arg(shown(open->path)).arg(open->number) : QString();
}

void Review::edit(int line) {
    const PatchText& patch = m_rows.patch();
    line = line >= 0 ? line : m_rows.cursorLine();
    finishEditing();
    if (line < 0 || line >= std::ssize(patch.lines()) || patch.lines()[line].kind < PatchLine::Context ||
        !matches() || patch.fileOf(line) < 0) {
        return;
    }
    while (line > 0 && patch.lines()[line].oldNumber == 0 && patch.lines()[line].newNumber == 0) {
        --line; // The rest of a long line.
    }
    if (!m_placed.contains(line)) {
        const PatchLine& cut = patch.lines()[line];
        const bool removed = cut.kind == PatchLine::Removed;
        m_placed[line] = static_cast<int>(m_notes.comments.size());
        m_notes.comments.push_back({m_files.pathOf(patch.fileOf(line)), removed,
                                    removed ? cut.oldNumber : cut.newNumber,
                                    revealed(patch.textOf(line), Layout::KeepLines)});
    }
    m_open = m_placed[line];
    m_rows.arrange();
    Q_EMIT editingChanged();
}

void Review::setDraft(const QString& text) {
    if (m_open >= 0 && text != draft()) {
        m_notes.comments[m_open].text = text.toStdString();
        m_notes.comments[m_open].sent = false;
        m_unsaved.start();
        Q_EMIT changed();
    }
}

void Review::finishEditing() {
    if (std::exchange(m_open, -1) >= 0) {
        std::erase_if(m_notes.comments, [](const LineComment& each) { return trimmed(each.text).empty(); });
        place();
        store();
        Q_EMIT editingChanged();
    }
}

void Review::removeOpen() {
    setDraft({});
    finishEditing();
}

void Review::send() {
    finishEditing();
    if (m_sending || unsentCount() == 0) {
        return;
    }
    m_sending = true;
    m_error.clear();
    Q_EMIT changed();
    m_connection.call(
        "run.get", Json::object({{"run", m_run}}), [this](const Json& run, std::string&) { deliver(run); },
        [this, run = m_run](const Error& error) { sent(run, {}, shown(error)); });
}

void Review::deliver(const Json& run) {
    const std::string& id = run["id"].str();
    if (id != m_run) {
        return;
    }
    const std::string message = m_notes.message();
    const auto done = [this, id, message](const Json&, std::string&) { sent(id, message, {}); };
    const auto failed = [this, id](const Error& error) { sent(id, {}, shown(error)); };
    const auto input = [id](Json event) { return Json::object({{"run", id}, {"input", std::move(event)}}); };
    if (hasEnded(run)) {
        m_connection.call("run.start",
                          Json::object({{"resume", id},
                                        {"message", message},
                                        {"headless", run["unattended"]},
                                        {"env", rpc::environmentToJson()}}),
                          done, failed);
    } else if (run["unattended"].boolean()) {
        sent(
            id, {},
            tr("An unattended agent reads no input.\nSend the comments once it has ended: that resumes it."));
    } else {
        m_connection.call(
            "terminal.input", input(Json::object({{"type", "paste"}, {"text", message}})),
            [this, input, done, failed](const Json&, std::string&) {
                // An Enter that comes with the paste is taken for a part of it.
                QTimer::singleShot(300, this, [this, input, done, failed] {
                    m_connection.call("terminal.input",
                                      input(Json::object({{"type", "key"}, {"key", "enter"}})), done, failed);
                });
            },
            failed);
    }
}

void Review::sent(const std::string& run, const std::string& message, const QString& error) {
    if (run != m_run) {
        return;
    }
    m_sending = false;
    m_error = error;
    // What was written meanwhile has not been sent.
    if (message == m_notes.message()) {
        for (LineComment& comment : m_notes.comments) {
            comment.sent = true;
        }
        m_unsaved.start();
        store();
    }
    place();
}

} // namespace nodgate::gui
