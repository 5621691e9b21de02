#include "core/base/clock.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "runtimes/hosted/envd.h"

namespace nodgate::hosted {
namespace {

/// When a sandbox ends unless it is renewed, in milliseconds since 1970. Some servers cannot renew.
constexpr const char* firstEndLabel = "nodgate-first-end";

std::string e2bDomain() {
    const std::string domain = environmentValue("E2B_DOMAIN");
    return domain.empty() ? "e2b.app" : domain;
}

/// E2B, and servers with its API.
class E2b : public Service {
public:
    const Account& account() const override { return m_account; }

    std::string trial() const override {
        return "The adapter has met only a mock, which E2B's own SDK also drives: never E2B or "
               "Agent-Sandbox.";
    }

    Reply request(const provider::Lease& lease, const provider::Order& order) override {
        const std::string& place = lease.target.place;
        if (!place.empty() && !order.image.empty() && place != order.image) {
            throw badInput("the target and the image name two templates",
                           "E2B starts from a template, not from an image. Name it once.");
        }
        const std::string& chosen = !order.snapshot.empty() ? order.snapshot
                                    : place.empty()         ? order.image
                                                            : place;
        const Json labels = Json::object(
            {{runLabel, lease.run}, {firstEndLabel, std::to_string(nowMs() + 1000 * order.ttlSeconds)}});
        // `secure` makes the sandbox's daemon ask for a token, also of the agent beside it.
        const Json body = Json::object({{"templateID", chosen.empty() ? "base" : chosen},
                                        {"timeout", order.ttlSeconds},
                                        {"autoPause", false},
                                        {"secure", true},
                                        {"allow_internet_access", false},
                                        {"network", Json::object({{"allowPublicTraffic", false}})},
                                        {"metadata", labels}});
        // On a new connection: where a kept one dies, libcurl sends the request again.
        m_api.reset();
        return call("POST", "/sandboxes", body, 120);
    }

    std::string idIn(const Json& body) const override { return body["sandboxID"].str(); }

    std::vector<std::string> find(const std::string& run) override {
        const std::string query = "/v2/sandboxes?metadata=" + escaped(runLabel + ("=" + run));
        const Reply reply = call("GET", query);
        if (!reply.ok() || !reply.body.isArray()) {
            throw m_account.failure("list sandboxes", reply);
        }
        std::vector<std::string> ids;
        // Some servers ignore the filter, and list every sandbox of the account.
        for (const Json& sandbox : reply.body.items()) {
            if (sandbox["metadata"][runLabel].str() == run) {
                ids.push_back(idIn(sandbox));
            }
        }
        return ids;
    }

    Reply remove(const std::string& id) override { return call("DELETE", "/sandboxes/" + escaped(id)); }

    bool exists(const std::string& id) override { return describe(id).has_value(); }

    bool renew(const std::string& id, std::int64_t seconds) override {
        const Reply reply =
            call("POST", "/sandboxes/" + id + "/timeout", Json::object({{"timeout", seconds}}));
        if (reply.status != 404 && reply.status != 405 && reply.status != 501) {
            return m_account.expect("renew the sandbox", reply).ok();
        }
        const std::optional<Json> sandbox = describe(id);
        if (!sandbox) {
            throw Gone(m_account);
        }
        return parseInteger((*sandbox)["metadata"][firstEndLabel].str()).value_or(0) >
               nowMs() + 1000 * seconds;
    }

    std::string snapshot(const std::string& id, const std::string& /*run*/) override {
        const Reply reply = call("POST", "/sandboxes/" + id + "/snapshots", Json::object(), 600);
        if (!reply.ok() || reply.body["snapshotID"].str().empty()) {
            throw m_account.failure("save the sandbox", reply);
        }
        return reply.body["snapshotID"].str();
    }

    Facts open(const std::string& id) override {
        const std::optional<Json> sandbox = describe(id);
        if (!sandbox) {
            throw Gone(m_account);
        }
        const std::string& token = (*sandbox)["envdAccessToken"].str();
        m_account.conceal(token);
        m_envd.emplace(m_account, *sandbox, e2bDomain());
        Facts facts{(*sandbox)["cpuCount"].number(), (*sandbox)["memoryMB"].number() * (1 << 20)};
        if (token.empty() || token == id) {
            facts.warnings.emplace_back(
                "The sandbox's daemon has no secret token. An agent that reaches its port can run commands "
                "on that machine past the command gate and the limits on files.");
        }
        return facts;
    }

    ScriptResult run(const std::vector<std::string>& command, bool asRoot) override {
        return m_envd->run(command, asRoot);
    }
    void upload(const std::string& path, const std::string& bytes) override { m_envd->upload(path, bytes); }
    void join(const std::vector<std::string>& command, int socket) override { m_envd->join(command, socket); }

private:
    Reply call(const std::string& method, const std::string& path, const Json& body = {}, long seconds = 30) {
        if (!m_api) {
            m_api = m_account.web({"X-API-Key: " + m_account.key()});
        }
        return m_api->request(method, m_account.api() + path, body, seconds);
    }

    std::optional<Json> describe(const std::string& id) {
        const Reply reply = call("GET", "/sandboxes/" + escaped(id));
        if (reply.status == 404) {
            return std::nullopt;
        }
        return m_account.expect("describe the sandbox", reply).body;
    }

    Account m_account{{"E2B", "E2B_API_KEY", "E2B_API_URL", "template"}, "https://api." + e2bDomain()};
    std::optional<Web> m_api;
    std::optional<Envd> m_envd;
};

} // namespace

std::unique_ptr<Service> makeE2b() {
    return std::make_unique<E2b>();
}

} // namespace nodgate::hosted
