#include "app/browser/pages.h"

#include "core/base/steady.h"

namespace nodgate::browser {
namespace {

constexpr const char* noteWorld = "nodgate";
constexpr const char* noteBinding = "nodgateNote";

// It runs in a world of its own, which a page's scripts do not see.
constexpr const char* noteScript = R"js((() => {
  const tell = (fields, cause) => {
    const of = type => fields.filter(field => field.type === type);
    const note = {
      gathered: cause === 'formdata',
      passwords: of('password').map(field => [field.name, field.value]),
      files: of('file').flatMap(field => [...field.files]).map(file => [file.name, file.size]),
    };
    if (cause === 'submit')
      note.submitted = fields.filter(field => field.type !== 'submit' && field.name + field.id)
                             .map(field => String(field.value ?? ''));
    if (cause || note.passwords.length || note.files.length)
      nodgateNote(JSON.stringify(note));
  };
  const fieldsOf = Object.getOwnPropertyDescriptor(HTMLFormElement.prototype, 'elements').get;
  for (const type of ['input', 'change'])
    addEventListener(type, event => tell([event.composedPath()[0]]), true);
  for (const type of ['submit', 'formdata'])
    addEventListener(type, event => tell([...fieldsOf.call(event.target)], type), true);
  addEventListener('drop', event => tell([{type: 'file', files: event.dataTransfer.files}]), true);
})())js";

} // namespace

Pages::Pages(DevTools& browser) : m_browser(browser) {
    for (const char* event : {"Target.targetCreated", "Target.targetInfoChanged"}) {
        browser.on(event, [this](const Json& params, const std::string&) { update(params["targetInfo"]); });
    }
    browser.on("Target.targetDestroyed",
               [this](const Json& params, const std::string&) { m_pages.erase(params["targetId"].str()); });
    browser.on("Target.detachedFromTarget", [this](const Json& params, const std::string&) {
        m_browser.abandon(params["sessionId"].str());
    });
    browser.on("Page.loadEventFired", [this](const Json&, const std::string&) { refresh(); });
    browser.on("Runtime.bindingCalled", [this](const Json& params, const std::string&) {
        if (params["name"].str() == noteBinding) {
            m_notes.add(cdp::readJson(params["payload"].str()), steadyMs());
        }
    });
    browser.call("Target.setDiscoverTargets", Json::object({{"discover", true}}));
}

void Pages::update(const Json& info) {
    const std::string& type = info["type"].str();
    if ((type != "page" && type != "iframe") || !info["subtype"].str().empty()) {
        return;
    }
    const auto [entry, isNew] = m_pages.try_emplace(info["targetId"].str());
    Page& page = entry->second;
    page.url = info["url"].str();
    page.title = info["title"].str();
    if (isNew) {
        page.target = entry->first;
        page.context = info["browserContextId"].str();
        page.framed = type == "iframe";
        page.used = ++m_uses;
        attach(page.target);
    }
}

void Pages::attach(const std::string& target) {
    const auto attached = [this, target](const Json& result, const std::string& failure) {
        const auto page = m_pages.find(target);
        if (page == m_pages.end() || !failure.empty()) {
            return;
        }
        const std::string& session = page->second.session = result["sessionId"].str();
        m_browser.call("Page.enable", Json::object(), session);
        m_browser.call("Runtime.enable", Json::object(), session);
        m_browser.call("Runtime.addBinding",
                       Json::object({{"name", noteBinding}, {"executionContextName", noteWorld}}), session);
        m_browser.call(
            "Page.addScriptToEvaluateOnNewDocument",
            Json::object({{"source", noteScript}, {"worldName", noteWorld}, {"runImmediately", true}}),
            session);
    };
    m_browser.call("Target.attachToTarget", Json::object({{"targetId", target}, {"flatten", true}}), {},
                   attached);
}

const Pages::Page* Pages::current() const {
    const Page* latest = nullptr;
    for (const auto& [target, page] : m_pages) {
        if (!page.framed && !page.session.empty() && (latest == nullptr || page.used > latest->used)) {
            latest = &page;
        }
    }
    return latest;
}

const Pages::Page* Pages::find(const std::string& target) const {
    const auto found = m_pages.find(target);
    return found != m_pages.end() ? &found->second : nullptr;
}

void Pages::use(const std::string& target) {
    if (const auto found = m_pages.find(target); found != m_pages.end()) {
        found->second.used = ++m_uses;
    }
}

void Pages::refresh() {
    if (const Page* page = current(); page != nullptr && !std::exchange(m_refreshing, true)) {
        m_browser.call("Target.getTargetInfo", Json::object({{"targetId", page->target}}), {},
                       [this](const Json& result, const std::string&) {
                           m_refreshing = false;
                           if (m_pages.contains(result["targetInfo"]["targetId"].str())) {
                               update(result["targetInfo"]);
                           }
                       });
    }
}

} // namespace nodgate::browser
