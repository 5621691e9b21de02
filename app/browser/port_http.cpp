// What Chromium's own debugging port answers over HTTP.

#include "app/browser/port.h"
#include "app/browser/remote.h"
#include "core/base/text.h"
#include "core/cdp/commands.h"
#include "core/operations/form.h"
#include "runtimes/browser/browser.h"

namespace nodgate::browser {
namespace {

std::string ownPlace(const char* host = "127.0.0.1") {
    return host + (":" + std::to_string(runtime::devToolsPort));
}

/// Pages share the run's loopback, and none of them may drive the browser.
bool comesFromPage(const http::Headers& headers) {
    const auto isOwn = [](const std::string& value, const std::string& scheme) {
        return value == scheme + ownPlace() || value == scheme + ownPlace("localhost");
    };
    const std::string* host = http::findHeader(headers, "Host");
    const std::string* origin = http::findHeader(headers, "Origin");
    return host == nullptr || !isOwn(*host, "") || (origin != nullptr && !isOwn(*origin, "http://")) ||
           http::findHeader(headers, "Sec-Fetch-Site") != nullptr;
}

Json listedTarget(const Json& info) {
    const std::string& id = info["targetId"].str();
    return Json::object({{"description", ""},
                         {"id", id},
                         {"title", info["title"].str()},
                         {"type", info["type"]},
                         {"url", info["url"]},
                         {"webSocketDebuggerUrl", "ws://" + ownPlace() + "/devtools/page/" + id}});
}

Json listedVersion(const Json& version) {
    return Json::object({{"Browser", version["product"]},
                         {"Protocol-Version", version["protocolVersion"]},
                         {"User-Agent", version["userAgent"]},
                         {"V8-Version", version["jsVersion"]},
                         {"WebKit-Version", "537.36 (" + version["revision"].str() + ")"},
                         {"webSocketDebuggerUrl", "ws://" + ownPlace() + "/devtools/browser"}});
}

} // namespace

void Port::readRequest(const ClientPtr& client) {
    std::string& input = client->wire.input;
    if (std::string body; !client->request.headDone()) {
        input.erase(0, client->request.feed(input, body));
    }
    if (!client->request.headDone()) {
        return;
    }
    const http::Head& head = client->request.head();
    const std::size_t mark = std::min(head.target.find('?'), head.target.size());
    std::string path = head.target.substr(0, mark);
    path.erase(path.find_last_not_of('/') + 1);
    if (comesFromPage(head.headers)) {
        answer(*client, 403, "The browser takes commands at " + ownPlace() + ", and from no page.");
    } else if (http::findHeader(head.headers, "Sec-WebSocket-Key") != nullptr) {
        upgrade(client, path.starts_with("/devtools/page/") ? path.substr(path.rfind('/') + 1) : "");
    } else if (!m_held || path == "/json/version") {
        route(client, path, head.target.substr(std::min(mark + 1, head.target.size())));
    }
}

void Port::route(const ClientPtr& client, const std::string& path, const std::string& query) {
    const Json target = Json::object({{"targetId", path.substr(path.rfind('/') + 1)}});
    const std::string url = query.empty() ? "about:blank" : operations::percentDecoded(query);
    if (path == "/json/version") {
        answerFrom(client, "Browser.getVersion", Json::object(), listedVersion);
    } else if (path == "/json" || path == "/json/list") {
        answerFrom(client, "Target.getTargets", Json::object(), [](const Json& result) {
            Json list = Json::array();
            for (const Json& info : result["targetInfos"].items()) {
                list.push(listedTarget(info));
            }
            return list;
        });
    } else if (path == "/json/new" && (client->request.head().method != "PUT" || !cdp::isWebAddress(url))) {
        answer(*client, 400, "Use PUT, with an http or https address.");
    } else if (path == "/json/new") {
        answerFrom(client, "Target.createTarget", Json::object({{"url", url}}), [url](const Json& made) {
            return listedTarget(Json(made).set("type", "page").set("url", url));
        });
    } else if (path.starts_with("/json/activate/")) {
        m_parts.pages.use(target["targetId"].str());
        answerFrom(client, "Target.activateTarget", target, [](const Json&) { return "Target activated"; });
    } else if (path.starts_with("/json/close/")) {
        answerFrom(client, "Target.closeTarget", target, [](const Json&) { return "Target is closing"; });
    } else {
        answer(*client, 404,
               "There are /json/version, /json/list, /json/new, /json/activate and /json/close.");
    }
}

void Port::upgrade(const ClientPtr& client, const std::string& target) {
    client->stage = Client::Stage::Waiting;
    const auto attached = [this, target, weak = std::weak_ptr(client)](const Json& result,
                                                                       const std::string& failure) {
        const ClientPtr asker = weak.lock();
        if (!asker) {
            m_parts.browser.call("Target.detachFromTarget", result.isObject() ? result : Json::object());
        } else if (!failure.empty()) {
            answer(*asker, target.empty() ? 502 : 404, failure);
        } else {
            asker->session = result["sessionId"].str();
            asker->stage = Client::Stage::Talking;
            m_sessions[asker->session] = {asker, target};
            std::string head;
            http::appendStatusLine(head, 101);
            http::appendHeader(head, "Connection", "Upgrade");
            http::appendHeader(head, "Upgrade", "websocket");
            http::appendHeader(
                head, "Sec-WebSocket-Accept",
                acceptanceOf(*http::findHeader(asker->request.head().headers, "Sec-WebSocket-Key")));
            asker->wire.send(head + "\r\n");
        }
    };
    target.empty()
        ? m_parts.browser.call("Target.attachToBrowserTarget", Json::object(), {}, attached)
        : m_parts.browser.call("Target.attachToTarget",
                               Json::object({{"targetId", target}, {"flatten", true}}), {}, attached);
}

void Port::answerFrom(const ClientPtr& client, const std::string& method, const Json& params,
                      const std::function<Json(const Json&)>& shape) {
    client->stage = Client::Stage::Waiting;
    m_parts.browser.call(
        method, params, {},
        [shape, weak = std::weak_ptr(client)](const Json& result, const std::string& failure) {
            if (const ClientPtr asker = weak.lock()) {
                failure.empty() ? answer(*asker, 200, shape(result)) : answer(*asker, 404, failure);
            }
        });
}

void Port::answer(Client& client, int status, const Json& body) {
    const std::string text = body.isString() ? body.str() : body.dump();
    std::string head;
    http::appendStatusLine(head, status);
    http::appendHeader(head, "Content-Type",
                       body.isString() ? "text/plain; charset=UTF-8" : "application/json; charset=UTF-8");
    http::appendHeader(head, "Content-Length", std::to_string(text.size()));
    http::appendHeader(head, "Connection", "close");
    client.wire.send(head + "\r\n" + text);
    client.stage = Client::Stage::Leaving;
}

} // namespace nodgate::browser
