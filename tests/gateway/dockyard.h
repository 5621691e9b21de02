#pragma once

#include "tests/harness/home.h"
#include "tests/support/loose_json.h"

namespace nodgate::test {

using Words = std::vector<std::string>;

/// A user with containers of their own, which go with the object.
class Dockyard {
public:
    explicit Dockyard(const Podman* podman = nullptr)
        : m_podman(podman != nullptr ? *podman : Podman::rootless()), home(podman == nullptr) {
        home.environment.insert(m_podman.environment().begin(), m_podman.environment().end());
    }
    Dockyard(const Dockyard&) = delete;
    Dockyard& operator=(const Dockyard&) = delete;
    ~Dockyard() {
        home.nodgate({"daemon", "stop"});
        execute({{"podman", "rm", "--all", "--force", "--time=0"}, {}, m_podman.environment(), "/"});
    }

    std::string podman(const Words& words) const { return std::string(trimmed(m_podman.output(words))); }

    /// Returns its id once it has run `script`.
    std::string launch(const std::string& name, const Words& options = {},
                       const std::string& script = ":") const {
        Words words{"run",
                    "--detach",
                    "--name=" + name,
                    "--network=none",
                    "--workdir=/scratch",
                    "--log-driver=k8s-file",
                    "--ulimit=nofile=1024",
                    "--ulimit=nproc=4096",
                    "--volume=/usr/bin/readlink:/usr/bin/readlink:ro"};
        words.insert(words.end(), options.begin(), options.end());
        words.insert(words.end(), {Podman::image, "sh", "-c", script + "; echo up; exec sleep infinity"});
        std::string id = podman(words);
        await([&] { return podman({"logs", "--tail=3", id}).find("up") != std::string::npos; }, name);
        return id;
    }

    /// The command lines of all that runs in it.
    std::string processes(const std::string& name) const {
        return podman({"exec", name, "sh", "-c", "cat /proc/[0-9]*/cmdline 2>/dev/null | tr '\\0' ' '"});
    }

    Words under(const std::string& containers, const std::string& top = {}) const {
        return {"--policy", home.write("p.yaml", "version: 1\n" + top + "containers: " + containers + "\n")};
    }

    /// A shell command that prints the result on one line, even that of a failure.
    static std::string call(const std::string& tool, const std::string& arguments = "{}") {
        const Json request =
            Json::object({{"jsonrpc", "2.0"},
                          {"id", 1},
                          {"method", "tools/call"},
                          {"params", Json::object({{"name", tool}, {"arguments", looseJson(arguments)}})}});
        return "printf '%s\\n' '" + request.dump() + "' | nodgate mcp serve\n";
    }
    static std::string exec(const std::string& argv, const std::string& more = {},
                            const std::string& name = "api") {
        return call("container_exec", "{'container':'" + name + "','argv':[" + argv + "]" + more + "}");
    }

    std::vector<Json> resultsOf(const std::string& run) const {
        home.nodgate({"wait", run});
        std::vector<Json> all;
        for (const std::string& line : split(trimmed(home.output({"transcript", run})), '\n')) {
            all.push_back(Json::parse(line)["result"]["structuredContent"]);
        }
        return all;
    }
    std::vector<Json> results(const std::string& script, const Words& options) const {
        return resultsOf(home.start(script, options));
    }

    /// Such as "allow containers.names", for each receipt of the gateway.
    std::string verdicts() const {
        Words all;
        for (const Json& event : home.events(home.lastRun(), "container")) {
            all.push_back(
                event["verdict"].str().empty() ? "end" : event["verdict"].str() + " " + event["rule"].str());
        }
        return replaced(join(all, ", "), "containers.", "");
    }

private:
    const Podman& m_podman;

public:
    Home home;
};

} // namespace nodgate::test
