#include "tests/browser/visitor.h"

#include "core/rpc/control_socket.h"
#include "runtimes/browser/chromium.h"
#include "runtimes/process/tree.h"

#include <fstream>

namespace nodgate::test {
namespace {

constexpr const char* shopPage = R"html(<!DOCTYPE html><title>Shop</title>
<body style="margin: 0; background: rgb(0, 0, 255)">
<form action=/search><input name=q id=q style="width: 200px; height: 40px"><button id=find>Find</button></form>
<form method=post action=/login><input name=user id=user><input type=password name=word id=word>
  <button id=login>Log in</button></form>
<form method=post action=/upload enctype=multipart/form-data><input type=file name=file id=file>
  <button id=send>Send</button></form>
<form id=scripted><input name=note id=note><input type=password id=pin><button id=save>Save</button></form>
<a id=report href=/report>Report</a> <a id=made download=made.txt>Made</a>
<script>
  made.href = URL.createObjectURL(new Blob(['made here']));
  scripted.onsubmit = async event => {
    event.preventDefault();
    const body = JSON.stringify({note: note.value, code: pin.value});
    const reply = await fetch('/api', {method: 'POST', headers: {'Content-Type': 'application/json'}, body});
    document.title = 'Saved ' + reply.status;
  };
</script>)html";

} // namespace

void serveShop(const localserver::Request& request, localserver::Responder& responder) {
    const http::Headers html{{"Content-Type", "text/html"}};
    if (request.target == "/") {
        responder.reply(200, shopPage, html);
    } else if (request.target == "/report") {
        responder.reply(200, "a,b\n", {{"Content-Disposition", "attachment; filename=report.csv"}});
    } else if (request.target.starts_with("/untitled")) {
        responder.reply(200, "Nothing here", html);
    } else if (request.target == "/remember") {
        responder.reply(200, "<title>Remembered</title>",
                        {html.front(), {"Set-Cookie", "visitor=known; Max-Age=3600"}});
    } else {
        responder.reply(200, "<title>Thanks</title>Thanks, [" + request.header("Cookie") + "]", html);
    }
}

std::optional<char> chromiumState(pid_t process) {
    std::string status;
    std::getline(std::ifstream("/proc/" + std::to_string(process) + "/stat"), status);
    if (status.find("(chrom") == std::string::npos) {
        return std::nullopt;
    }
    return status.at(status.rfind(')') + 2);
}

std::string whyNoBrowser() {
    if (!fs::exists(NODGATE_BUILD_DIR "/playwright/node_modules/.bin/playwright-mcp")) {
        return "Playwright MCP is not in the build folder. Run `installers/quickstart.sh test`.";
    }
    if (execute({.arguments = {"/usr/bin/env", "node", "-e",
                               "process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)"},
                 .environment = {{"PATH", environmentValue("PATH")}}})
            .status != 0) {
        return "Playwright needs Node.js 20 on PATH, which is newer than Debian 12's.";
    }
    return errorOf([] { runtime::requireChromium({{"PATH", environmentValue("PATH")}}); });
}

Visitor::Visitor(const std::string& top, bool ordinaryUser)
    : site(serveShop, {.tlsHosts = {"site.test"}}), home(ordinaryUser),
      policy(home.policy({{"site.test", &site}}, top, "  rules: [{host: site.test, verdict: allow}]")) {}

std::vector<std::string> Visitor::options(const std::vector<std::string>& more) const {
    std::vector<std::string> all{"--runtime", "browser", "--policy", policy};
    all.insert(all.end(), more.begin(), more.end());
    return all;
}

std::string Visitor::start(const std::string& script, const std::vector<std::string>& more) const {
    const auto text = [](const std::string& name) {
        return readFile(NODGATE_SCRIPTS "/" + name + ".mjs", 1 << 20);
    };
    std::vector<std::string> all = options(more);
    all.insert(all.begin(), {"run", "--detach"});
    all.insert(all.end(), {"--", "node", "--input-type=module", "-e",
                           text("prelude") + text(script) + "\nprocess.exit(0);"});
    return std::string(trimmed(home.output(all)));
}

std::string Visitor::finish(const std::string& run) const {
    const int status = home.nodgate({"wait", run}).status;
    const std::string printed = replaced(home.output({"transcript", run}), "\r", "");
    if (status != 0) {
        throw refused("the script gave " + std::to_string(status) + ": " + printed);
    }
    return printed;
}

Json Visitor::answer(const std::string& run, const std::string& verb,
                     const std::vector<std::string>& more) const {
    Json cards;
    try {
        // Two programs for each look would take the processor from Chromium.
        rpc::Client client = connect();
        await(
            [&] {
                cards = client.call("approval.list").head["approvals"];
                return !cards.items().empty() ||
                       client.call("run.get", Json::object({{"run", run}})).head["sealed"].boolean();
            },
            "a card");
    } catch (const Error&) {
        cards = {};
    }
    if (cards.items().empty()) {
        throw refused("no card came: " + home.output({"transcript", run}));
    }
    std::vector<std::string> words{verb, cards.items().front()["id"].str()};
    words.insert(words.end(), more.begin(), more.end());
    home.output(words);
    return cards.items().front();
}

std::vector<std::string> Visitor::received(const std::string& path) const {
    std::vector<std::string> bodies;
    for (const localserver::Request& request : site.requests()) {
        if (request.target == path) {
            bodies.push_back(request.body);
        }
    }
    return bodies;
}

std::map<pid_t, char> Visitor::browserProcesses() const {
    const auto daemon = static_cast<pid_t>(connect().daemonPid());
    std::map<pid_t, char> found;
    for (const auto& entry : fs::directory_iterator("/proc")) {
        const auto process = static_cast<pid_t>(parseInteger(entry.path().filename().string()).value_or(0));
        if (const auto state = chromiumState(process); state && runtime::isDescendant(process, daemon)) {
            found[process] = *state;
        }
    }
    return found;
}

rpc::Client Visitor::connect() const {
    return {rpc::connectToDaemon(home.paths()), "window"};
}

} // namespace nodgate::test
