#include "tests/report/reader.h"

#include <unistd.h>

namespace nodgate::test {
namespace {

constexpr const char* survey = R"js((() => {
    const all = [...document.querySelectorAll("*")];
    return {title: document.title, text: document.body.innerText, tags: all.map((each) => each.localName),
            attributes: all.flatMap((each) => each.getAttributeNames())};
})())js";

std::set<std::string> setOf(const Json& names) {
    const std::vector<std::string> all = names.toStrings();
    return {all.begin(), all.end()};
}

} // namespace

Reader::Reader() {
    const std::string script =
        "exec bwrap --dev-bind / / --unshare-net --unshare-pid --proc /proc --die-with-parent chromium "
        "--headless --remote-debugging-pipe --disable-gpu --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync --password-store=basic --user-data-dir=profile " +
        std::string(::geteuid() == 0 ? "--no-sandbox" : "") + " 3<&0 4>&1 </dev/null >&2";
    start(m_process, {.arguments = {"sh", "-c", script},
                      .environment = {{"HOME", m_folder.path()}, {"TMPDIR", m_folder.path()}},
                      .directory = m_folder.path()});
}

Reader::~Reader() {
    m_process.closeWriteChannel();
    if (!m_process.waitForFinished(patienceMs)) {
        m_process.kill();
        m_process.waitForFinished();
    }
}

std::int64_t Reader::send(const char* method, const Json& params) {
    Json message = Json::object({{"id", ++m_lastId}, {"method", method}, {"params", params}});
    if (!m_session.empty()) {
        message.set("sessionId", m_session);
    }
    m_process.write(QByteArray::fromStdString(message.dump() + '\0'));
    return m_lastId;
}

Json Reader::receive() {
    while (!m_unread.contains('\0')) {
        if (m_process.bytesAvailable() == 0 && !m_process.waitForReadyRead(patienceMs)) {
            throw refused("Chromium does not answer: " + m_process.readAllStandardError().toStdString());
        }
        m_unread += m_process.readAll();
    }
    const qsizetype end = m_unread.indexOf('\0');
    Json message = Json::parse(m_unread.left(end).toStdString());
    m_unread.remove(0, end + 1);
    if (message.has("method") && message["sessionId"].str() == m_session) {
        m_events.push_back(message);
    }
    if (message["method"].str() == "Page.javascriptDialogOpening") {
        send("Page.handleJavaScriptDialog", Json::object({{"accept", false}}));
    }
    return message;
}

Json Reader::call(const char* method, const Json& params) {
    const std::int64_t id = send(method, params);
    Json reply;
    while (reply["id"].integer() != id) {
        reply = receive();
    }
    if (reply.has("error")) {
        throw refused(std::string(method) + " failed: " + reply["error"].dump());
    }
    return reply["result"];
}

std::vector<Json> Reader::eventsNamed(std::string_view method) const {
    std::vector<Json> found;
    for (const Json& event : m_events) {
        if (event["method"].str() == method) {
            found.push_back(event["params"]);
        }
    }
    return found;
}

Reading Reader::read(std::string_view html, bool policy) {
    const std::string url = "file://" + m_folder.write("report.html", html).string();
    m_session.clear();
    const Json tab = call("Target.createTarget", Json::object({{"url", "about:blank"}}));
    m_session = call("Target.attachToTarget", Json(tab).set("flatten", true))["sessionId"].str();
    for (const char* method : {"Page.enable", "Network.enable", "Debugger.enable", "Log.enable"}) {
        call(method);
    }
    call("Page.setBypassCSP", Json::object({{"enabled", !policy}}));
    call("Page.setLifecycleEventsEnabled", Json::object({{"enabled", true}}));
    m_events.clear();
    const Json loader = call("Page.navigate", Json::object({{"url", url}}))["loaderId"];
    const auto isLoad = [&](const Json& event) {
        return event["name"].str() == "load" && event["loaderId"] == loader;
    };
    while (std::ranges::none_of(eventsNamed("Page.lifecycleEvent"), isLoad)) {
        receive();
    }

    // Before the survey, which is a script itself.
    Reading reading{.scripts = static_cast<int>(eventsNamed("Debugger.scriptParsed").size())};
    const Json page =
        call("Runtime.evaluate",
             Json::object({{"expression", survey}, {"returnByValue", true}}))["result"]["value"];
    reading.title = page["title"].str();
    reading.text = page["text"].str();
    reading.tags = setOf(page["tags"]);
    reading.attributes = setOf(page["attributes"]);
    reading.dialogs = static_cast<int>(eventsNamed("Page.javascriptDialogOpening").size());
    for (const Json& event : eventsNamed("Network.requestWillBeSent")) {
        if (event["request"]["url"].str() != url) {
            reading.requests.insert(event["request"]["url"].str());
        }
    }
    for (const Json& event : eventsNamed("Log.entryAdded")) {
        reading.complaints.push_back(event["entry"]["text"].str());
    }
    call("Page.close");
    return reading;
}

} // namespace nodgate::test
