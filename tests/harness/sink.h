#pragma once

#include "tests/harness/home.h"

#include <atomic>

namespace nodgate::test {

/// A server that nodgate sends to. It answers with `status`, or while that is 0 not at all.
class Sink {
public:
    explicit Sink(const localserver::Options& options = {})
        : m_server([this](const auto& request, auto& responder) { answer(request, responder); }, options) {}

    std::atomic<int> status = 200;

    const localserver::Server& server() const { return m_server; }
    std::string url() const {
        return (m_server.caPem().empty() ? "http" : "https") +
               ("://127.0.0.1:" + std::to_string(m_server.port()));
    }
    /// The requests that it has answered with 200.
    std::vector<localserver::Request> taken() const {
        const std::lock_guard lock(m_mutex);
        return m_taken;
    }

    Json::Array spans() const { return itemsOf("Spans", "spans"); }
    Json::Array logs() const { return itemsOf("Logs", "logRecords"); }
    /// Throws unless there is exactly one.
    Json span(const std::string& name) const {
        Json::Array all = spans();
        std::erase_if(all, [&name](const Json& each) { return each["name"].str() != name; });
        return all.size() == 1 ? all[0]
                               : throw refused(std::to_string(all.size()) + " spans are called " + name);
    }
    static std::string attribute(const Json& item, const std::string& key) {
        const auto found = std::ranges::find(item["attributes"].items(), key,
                                             [](const Json& each) { return each["key"].str(); });
        return found == item["attributes"].items().end() ? ""
                                                         : (*found)["value"].members().at(0).second.str();
    }

private:
    void answer(const localserver::Request& request, localserver::Responder& responder) {
        while (status == 0 && responder.pause(std::chrono::milliseconds(20))) {
        }
        const int now = status;
        if (now == 200) {
            const std::lock_guard lock(m_mutex);
            m_taken.push_back(request);
        }
        responder.reply(now, R"({"verdict":"allow"})", {{"Location", "/elsewhere"}});
    }

    Json::Array itemsOf(const std::string& signal, const char* key) const {
        Json::Array all;
        for (const localserver::Request& request : taken()) {
            const Json body = Json::parse(request.body);
            for (const Json& resource : body["resource" + signal].items()) {
                std::ranges::copy(resource["scope" + signal].items().at(0)[key].items(),
                                  std::back_inserter(all));
            }
        }
        return all;
    }

    mutable std::mutex m_mutex;
    std::vector<localserver::Request> m_taken;
    localserver::Server m_server;
};

} // namespace nodgate::test
