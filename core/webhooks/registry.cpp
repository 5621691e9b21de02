#include "core/webhooks/registry.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/loopback.h"
#include "core/webhooks/notice.h"
#include "core/webhooks/signature.h"

#include <algorithm>

namespace nodgate::webhooks {
namespace {

constexpr std::size_t longestUrl = 4096;
constexpr std::size_t idBytes = 4;

std::string checkedUrl(const std::string& written) {
    if (written.size() > longestUrl) {
        throw badInput("the URL is longer than the limit of 4096 bytes", "Shorten it.");
    }
    const Url url = Url::parse(trimmed(written));
    if (!url.secure && !isLoopback(url.endpoint)) {
        throw badInput("a webhook goes by plain http only to this machine", "Use an https URL.");
    }
    return url.toString();
}

Json checkedEvents(const std::vector<std::string>& written) {
    std::vector<std::string> events;
    for (const std::string& each : written) {
        const std::string event = toLower(trimmed(each));
        if (event != "all" && std::ranges::count(eventTypes(), event) == 0) {
            throw badInput("there is no event \"" + revealed(elided(event, 60)) + "\"",
                           "Use all, or some of " + join(eventTypes(), ", ") + ".");
        }
        events.push_back(event);
    }
    Json chosen = Json::array();
    for (const std::string& type : eventTypes()) {
        if (std::ranges::count(events, type) + std::ranges::count(events, "all") > 0) {
            chosen.push(type);
        }
    }
    return events.empty() ? Json::array({approvalWaiting}) : chosen;
}

/// An id names a folder.
bool isWhole(const Json& webhook) {
    const std::string& id = webhook["id"].str();
    return id.size() == 2 * idBytes && id.find_first_not_of("0123456789abcdef") == std::string::npos &&
           !checkedUrl(webhook["url"].str()).empty();
}

} // namespace

Json::Array Registry::all() const {
    if (!fs::exists(m_file)) {
        return {};
    }
    try {
        const Json json = Json::parse(cleanText(readFile(m_file, 32 << 20)));
        if (json["version"].integer() > 1) {
            throw refused("a newer nodgate wrote it", "Use that one, or move the file away.");
        }
        if (json["version"].integer() != 1 || !std::ranges::all_of(json["webhooks"].items(), isWhole)) {
            throw refused("it is not a list of webhooks of version 1");
        }
        return json["webhooks"].items();
    } catch (const Error& error) {
        throw badInput("cannot use " + m_file.string() + ": " + error.what(),
                       error.kind() != Error::Kind::Refused || error.remedy().empty()
                           ? "Restore it, or remove it and add the webhooks again."
                           : error.remedy());
    }
}

Json Registry::find(const std::string& id) const {
    for (const Json& webhook : all()) {
        if (webhook["id"].str() == toLower(trimmed(id))) {
            return webhook;
        }
    }
    throw refused("there is no webhook \"" + revealed(elided(id, 60)) + "\"",
                  "`nodgate webhook ls` lists them.");
}

Json Registry::add(const std::string& url, const std::vector<std::string>& events,
                   const std::string& trust) const {
    Json::Array webhooks = all();
    if (webhooks.size() >= mostWebhooks) {
        throw refused("there are " + std::to_string(mostWebhooks) + " webhooks, which is the limit",
                      "Remove one with `nodgate webhook rm`.");
    }
    Json webhook = Json::object({{"id", randomHex(idBytes)},
                                 {"url", checkedUrl(url)},
                                 {"events", checkedEvents(events)},
                                 {"secret", newSecret()},
                                 {"trust", trust}});
    webhooks.push_back(webhook);
    save(std::move(webhooks));
    return webhook;
}

void Registry::remove(const std::string& id) const {
    Json::Array webhooks = all();
    std::erase(webhooks, find(id));
    save(std::move(webhooks));
}

void Registry::save(Json::Array webhooks) const {
    writeFileAtomically(m_file,
                        Json::object({{"version", 1}, {"webhooks", std::move(webhooks)}}).dump() + "\n");
}

} // namespace nodgate::webhooks
