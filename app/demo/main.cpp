// The demo's world: a small repository, a policy, and the local server behind the hosts that the
// scripted agent visits. It serves until the daemon closes its socket.

#include "app/demo/repository.h"
#include "core/localserver/server.h"
#include "core/rpc/channel.h"
#include "runtimes/confine/worker.h"
#include "runtimes/process/child.h"

namespace nodgate::demo {
namespace {

const std::vector<std::string> hosts{"docs.demo.test", "releases.demo.test", "paste.demo.test"};

void answer(const localserver::Request& request, localserver::Responder& responder) {
    if (request.method == "GET") {
        responder.reply(200, "Greet in a whole sentence, spelt correctly.\n",
                        {{"Content-Type", "text/plain"}});
    } else {
        responder.reply(201, Json::object({{"received_bytes", request.body.size()}}).dump() + "\n",
                        {{"Content-Type", "application/json"}});
    }
}

std::string policyText(std::uint16_t port) {
    std::string text = "version: 1\n"
                       "network:\n"
                       "  default: ask\n"
                       "  rules: [{host: docs.demo.test, methods: [GET], verdict: allow}]\n"
                       "  trust: [server-ca.pem]\n"
                       "  resolve:\n";
    for (const std::string& host : hosts) {
        text += "    \"" + host + ":443\": \"127.0.0.1:" + std::to_string(port) + "\"\n";
    }
    return text;
}

void serve(rpc::Channel& daemon, const fs::path& directory) {
    if (runtime::findOnPath("curl", "/usr/local/bin:/usr/bin:/bin").empty()) {
        throw cannotStart("the demo's agent needs curl", "Install it: `sudo apt install curl`.");
    }
    makeRepository(directory / "greeter");
    confine::confineWorker({.files = {.write = {directory}}, .network = true});
    const localserver::Server server(answer, {.tlsHosts = hosts, .record = false});
    writeFile(directory / "server-ca.pem", server.caPem());
    writeFile(directory / "policy.yaml", policyText(server.port()));
    const Json params = Json::object({{"name", "Demo"},
                                      {"task", "Fix the greeting and publish a release"},
                                      {"command", Json::array({"sh", "agent.sh"})},
                                      {"runtime", "sandbox"},
                                      {"policy", "policy.yaml"},
                                      {"repos", Json::array({"greeter"})},
                                      {"cwd", directory.string()}});
    daemon.send(Json::object({{"type", "done"}, {"params", params}}));
    daemon.receive();
}

} // namespace
} // namespace nodgate::demo

int main() {
    using namespace nodgate;
    rpc::Channel daemon{Fd(rpc::inheritedChannel)};
    try {
        if (const auto request = daemon.receive()) {
            demo::serve(daemon, request->head["directory"].str());
        }
        return 0;
    } catch (const std::exception& error) {
        daemon.send(Json::object({{"type", "failed"}, {"error", rpc::errorToJson(error)}}));
        return 1;
    }
}
