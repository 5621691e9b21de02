#include "app/gui/template_list.h"

#include "app/gui/run_facts.h"

namespace nodgate::gui {

QString TemplateList::detailOf(int row) const {
    const Json& settings = at(row).second;
    const QString what = taskOf(settings);
    return tr("%1 → %2 → %3")
        .arg(what.isEmpty() ? capitalised(settings["agent"].str()) : what.left(60),
             capitalised(settings.has("runtime") ? settings["runtime"].str() : "sandbox"),
             permissionsOf(settings.has("policy") ? settings : Json(settings).set("policy", "balanced")));
}

void TemplateList::change(const std::function<void()>& action) {
    try {
        action();
        Json::Object templates = m_file.all();
        replaceRows(templates.size(), [&] { m_templates = std::move(templates); });
    } catch (const std::exception& error) {
        m_notice.show(Tone::Bad, shown(asError(error)));
    }
}

void TemplateList::refresh() {
    change([] {});
}

void TemplateList::offerUndo(const QString& text, const Json::Member& before) {
    m_notice.offer(text.arg(shown(before.first)), tr("Undo"),
                   [this, before] { change([&] { m_file.save(before.first, before.second); }); });
}

void TemplateList::save(const QString& name, const Json& settings) {
    change([&] {
        const std::string wanted = name.trimmed().toStdString();
        const Json::Object before = m_file.all();
        m_file.save(wanted, settings);
        m_notice.show(Tone::Good, tr("Saved the template “%1”.").arg(shown(wanted)));
        for (const Json::Member& old : before) {
            if (equalsIgnoringCase(old.first, wanted)) {
                offerUndo(tr("Replaced the template “%1”."), old);
            }
        }
    });
}

void TemplateList::remove(int row) {
    change([this, removed = at(row)] {
        m_file.remove(removed.first);
        offerUndo(tr("Deleted the template “%1”."), removed);
    });
}

} // namespace nodgate::gui
