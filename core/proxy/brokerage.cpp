#include "core/proxy/brokerage.h"

#include "core/base/text.h"
#include "core/operations/form.h"
#include "core/proxy/daemon_link.h"

#include <algorithm>

namespace nodgate::proxy {
namespace {

/// Servers read a path in many ways, so any with the kept path's last segment in it counts.
bool mayLeadTo(const Url& asked, const Url& kept) {
    if (asked.endpoint.host != kept.endpoint.host) {
        return false;
    }
    std::string path = toLower(operations::percentDecoded(operations::percentDecoded(asked.path())));
    std::ranges::replace_if(
        path, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_' && c != '-' && c != '.'; }, '/');
    const std::string last = toLower(kept.path().substr(kept.path().rfind('/')));
    return (path + "/").find(last + "/") != std::string::npos || path.find(last + ".") != std::string::npos;
}

} // namespace

Brokerage::Brokerage(const Json& settings, DaemonLink& daemon)
    : m_daemon(daemon), m_proxies(proxies::Proxies::fromJson(settings["proxies"])) {
    for (const Json& kept : settings["kept"].items()) {
        m_kept.push_back({Url::parse(kept["url"].str()), kept["when"].str(), kept["answer"].str()});
    }
}

std::optional<std::string> Brokerage::answer(const HttpRequest& request) {
    bool closed = false;
    for (const KeptUrl& kept : m_kept) {
        if (!mayLeadTo(request.url, kept.url)) {
            continue;
        }
        if (!kept.answer.empty() && request.body.find(kept.when) != std::string::npos) {
            noteOnce("The gate answered for " + kept.url.toString() + ", and sent nothing there");
            return kept.answer;
        }
        closed = true;
    }
    if (closed) {
        throw Failure{403, "secrets.login", "this URL hands out credentials, which a run never holds",
                      "Log in outside nodgate, and start the run again."};
    }
    return std::nullopt;
}

void Brokerage::noteMisplaced(const Swapped& swapped) {
    for (const std::string& name : swapped.misplaced) {
        noteOnce(name + " was not put into a header that is not its own. If it belongs there, list that "
                        "header under the secret's `headers`");
    }
}

void Brokerage::noteOnce(const std::string& summary) {
    if (m_noted.insert(summary).second) {
        m_daemon.send(Json::object({{"type", "broker"}, {"summary", summary}}));
    }
}

void Brokerage::renew(const Swapped& swapped, std::function<void()> done) {
    m_waiting[++m_lastId] = std::move(done);
    m_daemon.send(Json::object(
        {{"type", "broker"}, {"id", m_lastId}, {"refused", swapped.renewable}, {"digest", swapped.digest}}));
}

void Brokerage::renewed(const Json& message) {
    if (const auto waiting = m_waiting.extract(message["id"].integer())) {
        waiting.mapped()();
    }
}

} // namespace nodgate::proxy
