#include "runtimes/hosted/envd.h"

#include "core/base/digest.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "runtimes/hosted/connect.h"

#include <sys/socket.h>

#include <future>

namespace nodgate::hosted {
namespace {

constexpr const char* envdPort = "49983";

/// Before 0.4, a template has no user of its own, and each request must name one.
bool needsUser(const std::string& version) {
    const std::vector<std::string> parts = split(version, '.');
    return parts.size() > 1 && parts[0] == "0" && parseInteger(parts[1]).value_or(4) < 4;
}

} // namespace

Envd::Envd(const Account& account, const Json& sandbox, const std::string& domain)
    : m_account(account), m_url(withoutLastSlash(environmentValue("E2B_SANDBOX_URL"))),
      m_user(needsUser(sandbox["envdVersion"].str()) ? "user" : "") {
    const std::string& id = sandbox["sandboxID"].str();
    const std::string& token = sandbox["envdAccessToken"].str();
    if (!isIdentifier(id) || !isToken(token)) {
        throw account.failure("describe the sandbox", {.status = 200});
    }
    if (m_url.empty()) {
        const std::string& own = sandbox["domain"].str();
        m_url = "https://" + (envdPort + ("-" + id)) + "." + (own.empty() ? domain : own);
        Address::parse(m_url, "the sandbox's domain");
    }
    Address::parse(m_url, "E2B_SANDBOX_URL");
    m_headers = {"E2b-Sandbox-Id: " + id, std::string("E2b-Sandbox-Port: ") + envdPort,
                 "Connect-Protocol-Version: 1", "Keepalive-Ping-Interval: 50"};
    if (!token.empty()) {
        m_headers.push_back("X-Access-Token: " + token);
    }
}

Web Envd::web(const std::string& user) const {
    std::vector<std::string> headers = m_headers;
    if (!user.empty()) {
        headers.push_back("Authorization: Basic " + toBase64(user + ":"));
    }
    return {headers, "Check your network, and E2B_DOMAIN or E2B_SANDBOX_URL where you have set them."};
}

void Envd::start(Web& client, const std::vector<std::string>& command, bool withInput, long seconds,
                 const std::function<bool(const Json&)>& take) const {
    const Json process = Json::object(
        {{"cmd", command.front()}, {"args", Json::strings({command.begin() + 1, command.end()})}});
    ConnectReader reader(m_account);
    const auto read = [&](std::string_view bytes) { return reader.feed(bytes, take); };
    const std::string body = enveloped(Json::object({{"process", process}, {"stdin", withInput}}).dump());
    m_account.expect("start a process", client.stream(m_url + "/process.Process/Start",
                                                      "application/connect+json", body, seconds, read));
}

ScriptResult Envd::run(const std::vector<std::string>& command, bool asRoot) const {
    Web client = web(asRoot ? "root" : m_user);
    std::optional<int> status;
    std::string output;
    start(client, command, false, 120, [&](const Json& event) {
        output += outputIn(event);
        if (event.has("end")) {
            status = static_cast<int>(event["end"]["exitCode"].integer());
        }
        return !status && output.size() < largestEvent;
    });
    if (!status) {
        throw cannotStart("the sandbox's daemon gave no status for a command", "Try again.");
    }
    return {*status, output};
}

void Envd::upload(const std::string& path, const std::string& bytes) const {
    const std::string query = "?path=" + escaped(path) + (m_user.empty() ? "" : "&username=" + m_user);
    m_account.expect("take a file", web("").upload(m_url + "/files" + query, {{"file", bytes}}));
}

void Envd::feed(std::int64_t pid, int socket, const std::atomic<bool>& stop) const {
    Web client = web(m_user);
    client.heed(stop);
    // One request at a time keeps the order. Each takes all that has gathered during the one before.
    for (std::string bytes(1 << 20, '\0');;) {
        std::size_t size = 0;
        for (ssize_t count = 1; count > 0 && size < bytes.size();) {
            count = ::recv(socket, &bytes[size], bytes.size() - size, size == 0 ? 0 : MSG_DONTWAIT);
            size += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
        }
        if (size == 0) {
            return;
        }
        const Json body =
            Json::object({{"process", Json::object({{"pid", pid}})},
                          {"input", Json::object({{"stdin", toBase64({bytes.data(), size})}})}});
        m_account.expect("take input",
                         client.request("POST", m_url + "/process.Process/SendInput", body, 120));
    }
}

void Envd::join(const std::vector<std::string>& command, int socket) const {
    std::atomic<bool> stop = false;
    std::future<void> feeder;
    std::exception_ptr failure;
    Web client = web(m_user);
    client.heed(stop);
    try {
        start(client, command, true, 0, [&](const Json& event) {
            if (event.has("start") && !feeder.valid()) {
                feeder = std::async(std::launch::async, [&, pid = event["start"]["pid"].integer()] {
                    const std::shared_ptr<void> ending(nullptr, [&stop](void*) { stop = true; });
                    feed(pid, socket, stop);
                });
            }
            passOn(socket, outputIn(event));
            return !event.has("end");
        });
    } catch (const std::exception&) {
        failure = std::current_exception();
    }
    const bool feederEndedFirst = stop.exchange(true);
    ::shutdown(socket, SHUT_WR);
    if (feeder.valid()) {
        feederEndedFirst ? feeder.get() : feeder.wait();
    }
    if (failure && !feederEndedFirst) {
        std::rethrow_exception(failure);
    }
}

} // namespace nodgate::hosted
