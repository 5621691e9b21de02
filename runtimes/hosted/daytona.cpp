#include "core/base/clock.h"
#include "core/base/digest.h"
#include "core/base/paths.h"
#include "runtimes/hosted/service.h"
#include "runtimes/hosted/socket.h"

#include <algorithm>
#include <thread>

namespace nodgate::hosted {
namespace {

constexpr std::int64_t gibibyte = 1LL << 30;
constexpr auto longestChange = std::chrono::minutes(10);

std::int64_t minutesFor(std::int64_t seconds) {
    return (seconds + 59) / 60;
}

bool isAmong(const Json& state, std::initializer_list<std::string_view> states) {
    return std::ranges::find(states, state.str()) != states.end();
}

bool isGoing(const Json& sandbox) {
    return isAmong(sandbox["state"], {"destroying", "destroyed"}) ||
           sandbox["desiredState"].str() == "destroyed";
}

class Daytona : public Service {
public:
    const Account& account() const override { return m_account; }

    std::string trial() const override {
        return "The adapter has met only a mock, which Daytona's own SDK also drives: never Daytona.";
    }

    Reply request(const provider::Lease& lease, const provider::Order& order) override {
        // A server that knows no time to live stops an idle sandbox, and then deletes it at once.
        Json body = Json::object({{"name", "nodgate-" + lease.run},
                                  {"labels", Json::object({{runLabel, lease.run}})},
                                  {"public", false},
                                  {"networkBlockAll", true},
                                  {"ttlMinutes", minutesFor(order.ttlSeconds)},
                                  {"autoStopInterval", minutesFor(order.ttlSeconds)},
                                  {"autoDeleteInterval", 0}});
        if (const std::string region = environmentValue("DAYTONA_TARGET"); !region.empty()) {
            body.set("target", region);
        }
        const std::string& snapshot = order.snapshot.empty() ? lease.target.place : order.snapshot;
        if (!snapshot.empty() && !order.image.empty()) {
            throw badInput("Daytona starts from a snapshot or from an image, and both are named",
                           "Leave out the image, or write the target as daytona:// alone.");
        }
        if (!snapshot.empty()) {
            body.set("snapshot", snapshot);
        } else if (!order.image.empty()) {
            describeImage(order, body);
        }
        return call("POST", "/sandbox", body, 120);
    }

    std::string idIn(const Json& body) const override { return body["id"].str(); }

    std::vector<std::string> find(const std::string& run) override {
        const std::string labels = escaped(Json::object({{runLabel, run}}).dump());
        const Reply reply = call("GET", "/sandbox?labels=" + labels);
        const Json& list = reply.body.isArray() ? reply.body : reply.body["items"];
        if (!reply.ok() || !list.isArray()) {
            throw m_account.failure("list sandboxes", reply);
        }
        Json::Array sandboxes = list.items();
        // The list may lag behind. A look-up by name does not.
        sandboxes.push_back(describe("nodgate-" + run).value_or(Json()));
        std::vector<std::string> ids;
        for (auto sandbox = sandboxes.rbegin(); sandbox != sandboxes.rend(); ++sandbox) {
            if ((*sandbox)["labels"][runLabel].str() == run && !isGoing(*sandbox) &&
                std::ranges::find(ids, idIn(*sandbox)) == ids.end()) {
                ids.push_back(idIn(*sandbox));
            }
        }
        return ids;
    }

    Reply remove(const std::string& id) override { return call("DELETE", "/sandbox/" + escaped(id)); }

    bool exists(const std::string& id) override { return describe(id).has_value(); }

    bool renew(const std::string& id, std::int64_t seconds) override {
        const std::string minutes = std::to_string(minutesFor(seconds));
        const auto post = [&](const std::string& path) {
            return call("POST", "/sandbox/" + id + path, Json::object());
        };
        const Reply idle = post("/autostop/" + minutes);
        if (idle.status == 404) {
            throw Gone(m_account);
        }
        m_account.expect("renew the sandbox", idle);
        m_account.expect("renew the sandbox", post("/last-activity"));
        if (const Reply reply = post("/ttl/" + minutes); reply.status != 404) {
            m_account.expect("renew the sandbox", reply);
        }
        return true;
    }

    std::string snapshot(const std::string& id, const std::string& run) override {
        std::string name = "nodgate-" + run + "-" + std::to_string(nowMs());
        m_account.expect("save the sandbox",
                         call("POST", "/sandbox/" + id + "/snapshot", Json::object({{"name", name}}), 600));
        await(id, false);
        // A sandbox goes back to running also where the snapshot has failed.
        const Json made = m_account.expect("save the sandbox", call("GET", "/snapshots/" + name)).body;
        if (isAmong(made["state"], {"error", "build_failed"})) {
            throw refused("Daytona could not save the sandbox: " + m_account.clean(made["errorReason"].str()),
                          "Try again.");
        }
        return name;
    }

    Facts open(const std::string& id) override {
        const Json sandbox = await(id, true);
        std::string proxy = sandbox["toolboxProxyUrl"].str();
        if (proxy.empty()) {
            const Reply reply = call("GET", "/sandbox/" + id + "/toolbox-proxy-url");
            proxy = m_account.expect("name the sandbox's toolbox", reply).body["url"].str();
        }
        if (!Address::parse(proxy, "Daytona's answer").secure && Address::parse(m_account.api(), "").secure) {
            throw cannotStart("Daytona names a toolbox without TLS, which would be sent the key",
                              "Give the server's proxy an https:// address.");
        }
        m_toolbox = withoutLastSlash(proxy) + "/" + id;
        return {
            sandbox["cpu"].number(),
            sandbox["memory"].number() * gibibyte,
            {"Daytona's daemon asks for no token inside its sandbox. An agent that reaches its port can run "
             "commands on that machine past the command gate and the limits on files."}};
    }

    ScriptResult run(const std::vector<std::string>& command, bool asRoot) override {
        const std::string words = provider::shellCommand(command) + " </dev/null";
        const std::string line =
            asRoot ? "if [ \"$(id -u)\" = 0 ]; then " + words + "; else sudo -n " + words + "; fi" : words;
        const Reply reply = client().request("POST", m_toolbox + "/process/execute",
                                             Json::object({{"command", line}, {"timeout", 120}}), 130);
        if (!reply.ok() || !reply.body["exitCode"].isInt()) {
            throw m_account.failure("start a process", reply);
        }
        return {static_cast<int>(reply.body["exitCode"].integer()), reply.body["result"].str()};
    }

    void upload(const std::string& path, const std::string& bytes) override {
        m_account.expect("take a file", client().upload(m_toolbox + "/files/bulk-upload",
                                                        {{"files[0].path", path}, {"files[0].file", bytes}}));
    }

    void join(const std::vector<std::string>& command, int socket) override {
        const std::string name = "nodgate-" + randomHex(8);
        m_account.expect("open a terminal",
                         client().request("POST", m_toolbox + "/process/pty",
                                          Json::object({{"id", name}, {"lazyStart", true}})));
        // The terminal holds a login shell. The empty line answers a question that it may ask first.
        joinTerminal(m_account, m_account.web(client().headers()),
                     m_toolbox + "/process/pty/" + name + "/connect",
                     "\n exec " + provider::shellCommand(command) + " || exit\n", socket);
    }

private:
    static void describeImage(const provider::Order& order, Json& body) {
        if (!isToken(order.image) || order.image.starts_with('-')) {
            throw badInput("the image's name holds white space or an odd character",
                           "Write it as NAME:TAG, such as debian:12.");
        }
        body.set("buildInfo", Json::object({{"dockerfileContent", "FROM " + order.image + "\n"}}));
        // Sizes are whole numbers, and can be chosen only with an image.
        if (order.cpus > 0) {
            body.set("cpu", std::max<std::int64_t>(1, static_cast<std::int64_t>(order.cpus)));
        }
        if (order.memoryBytes > 0) {
            body.set("memory", std::max<std::int64_t>(1, order.memoryBytes / gibibyte));
        }
    }

    Web& client() {
        if (!m_web) {
            m_web = m_account.web({"Authorization: Bearer " + m_account.key()});
        }
        return *m_web;
    }

    Reply call(const std::string& method, const std::string& path, const Json& body = {}, long seconds = 30) {
        return client().request(method, m_account.api() + path, body, seconds);
    }

    std::optional<Json> describe(const std::string& id) {
        const Reply reply = call("GET", "/sandbox/" + escaped(id));
        if (reply.status == 404 || isGoing(m_account.expect("describe the sandbox", reply).body)) {
            return std::nullopt;
        }
        return reply.body;
    }

    /// Waits until the sandbox runs. Its processes go on while it is saved, which `whileSaving` accepts.
    Json await(const std::string& id, bool whileSaving) {
        const auto deadline = std::chrono::steady_clock::now() + longestChange;
        for (int pauseMs = 50;; pauseMs = std::min(2 * pauseMs, 1000)) {
            const std::optional<Json> sandbox = describe(id);
            if (!sandbox) {
                throw Gone(m_account);
            }
            const Json& state = (*sandbox)["state"];
            if (isAmong(state, {"stopped", "archived", "paused"})) {
                throw cannotStart("Daytona's sandbox is " + state.str(), "Start it there, or stop the run.");
            }
            if (state.str() == "started" || (whileSaving && state.str() == "snapshotting")) {
                return *sandbox;
            }
            if (isAmong(state, {"error", "build_failed"})) {
                throw cannotStart("Daytona's sandbox has failed: " +
                                      m_account.clean((*sandbox)["errorReason"].str()),
                                  "Check the snapshot or the image, and try again.");
            }
            if (std::chrono::steady_clock::now() > deadline) {
                throw cannotStart("Daytona's sandbox is still \"" + m_account.clean(state.str()) +
                                      "\" after 10 minutes",
                                  "Try again later.");
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(pauseMs));
        }
    }

    Account m_account{{"Daytona", "DAYTONA_API_KEY", "DAYTONA_API_URL", "snapshot"},
                      environmentValue("DAYTONA_SERVER_URL").empty()
                          ? "https://app.daytona.io/api"
                          : environmentValue("DAYTONA_SERVER_URL")};
    std::optional<Web> m_web;
    std::string m_toolbox;
};

} // namespace

std::unique_ptr<Service> makeDaytona() {
    return std::make_unique<Daytona>();
}

} // namespace nodgate::hosted
