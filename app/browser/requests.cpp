#include "app/browser/requests.h"

#include "core/base/digest.h"
#include "core/base/steady.h"
#include "core/base/text.h"
#include "core/cdp/commands.h"

#include <algorithm>

namespace nodgate::browser {
namespace {

constexpr std::size_t mostFormAddresses = 64;

std::string queryIn(const std::string& url) {
    const std::size_t mark = url.find('?');
    return mark == std::string::npos ? "" : url.substr(mark + 1);
}

} // namespace

Requests::Requests(DevTools& browser, Pages& pages, Hearings& hearings, View& view)
    : m_browser(browser), m_pages(pages), m_hearings(hearings), m_view(view) {
    browser.on("Fetch.requestPaused", [this](const Json& event, const std::string&) { paused(event); });
    browser.on("Page.frameRequestedNavigation", [this](const Json& event, const std::string&) {
        if (event["reason"].str() == "formSubmissionGet") {
            expectForm(event["url"].str());
        }
    });
    browser.on("Page.windowOpen", [this](const Json& event, const std::string&) {
        if (m_pages.notes().justGathered(steadyMs())) {
            expectForm(event["url"].str());
        }
    });
    browser.on("Target.targetDestroyed", [this](const Json& event, const std::string&) {
        m_hearings.withdraw(event["targetId"].str());
    });
}

void Requests::expectForm(const std::string& url) {
    if (std::string sent = asSent(url); std::ranges::count(m_formAddresses, sent) == 0) {
        m_formAddresses.push_front(std::move(sent));
        m_formAddresses.resize(std::min(m_formAddresses.size(), mostFormAddresses));
    }
}

void Requests::start(DevTools::Done done) {
    Json patterns = Json::array();
    for (const char* type : {"Document", "XHR", "Fetch", "Ping"}) {
        patterns.push(Json::object({{"resourceType", type}}));
    }
    m_browser.call("Fetch.enable",
                   m_browser.remote() ? Json::object() : Json::object({{"patterns", patterns}}), {},
                   std::move(done));
}

void Requests::paused(const Json& event) {
    const std::string& id = event["requestId"].str();
    if (!cdp::isWebAddress(event["request"]["url"].str())) {
        release(id, "nodgate lets the browser open only http and https addresses.");
        return;
    }
    // A frame goes to one place at a time, so what it was to submit before is dropped.
    const bool navigates = event["resourceType"].str() == "Document";
    const std::string& owner = navigates ? event["frameId"].str() : id;
    m_hearings.withdraw(owner);
    const std::optional<Deed> deed = deedOf(event);
    if (!deed) {
        judgeTraffic(event, owner);
    } else if (m_hearings.propose(*deed, owner, [this, event, id, owner](const std::string& refusal) {
                   refusal.empty() ? judgeTraffic(event, owner) : release(id, refusal);
               })) {
        m_view.capture("card");
    }
}

std::optional<Deed> Requests::deedOf(const Json& event) {
    const Json& request = event["request"];
    const std::string& method = request["method"].str();
    const std::string url = asSent(request["url"].str());
    const bool navigates = event["resourceType"].str() == "Document";
    const bool reads = method == "GET" || method == "HEAD" || method == "OPTIONS";
    if (const auto known = std::ranges::find(m_formAddresses, url);
        navigates && known != m_formAddresses.end()) {
        m_formAddresses.erase(known);
    } else if (reads) {
        return std::nullopt;
    }
    const cdp::FormNotes& notes = m_pages.notes();
    const cdp::Payload payload = reads ? cdp::Payload() : cdp::Payload::of(request);
    cdp::Form form = cdp::Form::of(payload, notes);
    const bool byForm =
        navigates || (!payload.bytes.empty() && notes.carriesSubmission(payload.bytes, steadyMs()));
    if (!byForm && form.files.empty()) {
        return std::nullopt;
    }
    const cdp::Form query = cdp::Form::of({"application/x-www-form-urlencoded", queryIn(url)}, notes);
    for (const std::string& line : query.lines) {
        form.lines.push_back(reads ? line : "In the address, " + line);
    }
    return Deed{.action = {form.files.empty() ? BrowserAction::Kind::Submit : BrowserAction::Kind::Upload,
                           hostOf(url), byForm},
                .method = method,
                .url = url,
                .subject = join(form.files, ", "),
                .details = join(form.lines, "\n")};
}

void Requests::judgeTraffic(const Json& event, const std::string& owner) {
    const std::string& id = event["requestId"].str();
    const Json& told = event["request"];
    if (!m_browser.remote() || !told["url"].str().starts_with("http")) {
        release(id, {});
        return;
    }
    HttpRequest request{.method = told["method"].str(), .body = cdp::Payload::of(told).bytes};
    try {
        request.url = Url::parse(asSent(told["url"].str()));
    } catch (const Error& error) {
        release(id, std::string("nodgate cannot judge this address: ") + error.what());
        return;
    }
    for (const auto& [name, value] : told["headers"].members()) {
        request.headers.push_back({name, value.str()});
    }
    m_hearings.propose(request, owner, [this, id](const std::string& refusal) { release(id, refusal); });
}

void Requests::release(const std::string& id, const std::string& refusal) {
    Json params = Json::object({{"requestId", id}});
    if (refusal.empty()) {
        m_browser.call("Fetch.continueRequest", params);
        return;
    }
    // A page in place of an error, so that the agent reads the rule and the user's note.
    const Json type = Json::object({{"name", "Content-Type"}, {"value", "text/plain; charset=utf-8"}});
    params.set("responseCode", 403)
        .set("responseHeaders", Json::array({type}))
        .set("body", toBase64(refusal));
    m_browser.call("Fetch.fulfillRequest", params);
}

} // namespace nodgate::browser
