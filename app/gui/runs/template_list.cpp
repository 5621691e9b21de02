#include "app/gui/runs/template_list.h"

#include "app/gui/runs/run_facts.h"
#include "app/gui/runs/run_place.h"
#include "app/gui/typed.h"

namespace nodgate::gui {

QString TemplateList::detailOf(int row) const {
    const Json& settings = at(row).second;
    const std::string runtime = settings.has("runtime") ? settings["runtime"].str() : "sandbox";
    const QString what = taskOf(settings);
    return tr("%1 → %2 → %3")
        .arg(what.isEmpty() ? capitalised(settings["agent"].str()) : what.left(60),
             equalsIgnoringCase(runtime, "remote") && settings.has("remote")
                 ? shown(elided(settings["remote"].str(), 60))
                 : capitalised(runtime),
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
        const std::string wanted = typedText(name);
        const Json::Object before = m_file.all();
        const Json kept = withoutBrowserKey(settings);
        m_file.save(wanted, kept);
        const QString cut = kept == settings
                                ? QString()
                                : '\n' + tr("It has only the host of the browser's address, and will ask "
                                            "for the rest. One that says $NAME there starts at once.");
        m_notice.show(Tone::Good, tr("Saved the template “%1”.").arg(shown(wanted)) + cut);
        for (const Json::Member& old : before) {
            if (equalsIgnoringCase(old.first, wanted)) {
                offerUndo(tr("Replaced the template “%1”.") + cut, old);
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
