#include "runtimes/kube/kubectl.h"

#include "core/base/paths.h"
#include "core/base/text.h"
#include "runtimes/kube/failures.h"
#include "runtimes/kube/objects.h"
#include "runtimes/process/memory_file.h"

#include <algorithm>

namespace nodgate::kube {
namespace {

constexpr std::size_t longestAnswer = 32 << 20;
constexpr std::size_t keptErrors = 8 << 10;
/// A request has ten seconds; the rest is for a credential plugin.
constexpr int callSeconds = 30;

Sink collecting(std::string& text) {
    return [&text](std::string_view more) {
        if (text.size() + more.size() > longestAnswer) {
            throw cannotStart("the cluster's answer is larger than 32 MiB",
                              "Use a namespace that holds less.");
        }
        text += more;
    };
}

Sink keepingTheEnd(std::string& text) {
    return [&text](std::string_view more) {
        text += more;
        text.erase(0, text.size() - std::min(text.size(), keptErrors));
    };
}

constexpr const char* exitMark = "command terminated with exit code ";

/// Where in one read of standard error kubectl itself may have begun to speak; its size where nowhere.
std::size_t ownWordsAt(std::string_view text) {
    const bool own =
        isLogLine(text) || std::ranges::any_of(std::array{"error: ", "Error from server", "Unable to connect",
                                                          "The connection to"},
                                               [text](const char* start) { return text.starts_with(start); });
    return own ? 0 : std::min(text.rfind(exitMark), text.size());
}

Error tooSlow(const Place& place, int seconds) {
    return cannotStart("the cluster of context " + place.context + " did not answer within " +
                           std::to_string(seconds) + " seconds",
                       "Check the network, and that kubectl is not waiting for you to log in.");
}

} // namespace

fs::path Kubectl::program() {
    fs::path found = runtime::findOnPath("kubectl", environmentValue("PATH"));
    if (found.empty()) {
        throw cannotStart("kubectl is not on your PATH", "Install kubectl 1.30 or later.");
    }
    return found;
}

std::string Kubectl::pathOf(const Kind& kind) const {
    return std::string(kind.api) + "/namespaces/" + m_place.space + "/" + std::string(kind.plural);
}

std::vector<std::string> Kubectl::line(const std::vector<std::string>& words) const {
    std::vector<std::string> all{m_program, words.front(), "--context=" + m_place.context,
                                 "--namespace=" + m_place.space};
    all.insert(all.end(), words.begin() + 1, words.end());
    return all;
}

Json Kubectl::request(std::vector<std::string> words, bool mayBeAbsent, const Json& body) const {
    words.emplace_back("--request-timeout=10s");
    const Fd input = runtime::memoryFile(body.isNull() ? "" : body.dump());
    std::string output;
    std::string errors;
    const int status =
        runCommand(line(words), {input.get(), collecting(output), keepingTheEnd(errors), callSeconds});
    if (status == overdue) {
        throw tooSlow(m_place, callSeconds);
    }
    if (status != 0 && mayBeAbsent && isNotFound(errors)) {
        return {};
    }
    if (status != 0) {
        throw explain(m_place, errors);
    }
    try {
        return Json::parse(output);
    } catch (const Error&) {
        throw cannotStart("the server of context " + m_place.context + " does not answer as Kubernetes does",
                          "Check its address in your kubeconfig, and any proxy in between.");
    }
}

Json Kubectl::read(const std::string& path) const {
    return request({"get", "--raw=" + path}, true);
}

Json Kubectl::post(const std::string& path, const Json& body) const {
    return request({"create", "--raw=" + path, "--filename=-"}, false, body);
}

void Kubectl::patch(const Kind& kind, const std::string& name, const Json& changes) const {
    request({"patch", std::string(kind.fullName), name, "--type=merge", "--output=json",
             "--patch=" + changes.dump()},
            false);
}

bool Kubectl::remove(const Kind& kind, const std::string& name) const {
    // By default a Job's dependants are orphaned, and a user's kuberc may turn on a prompt.
    const std::string path = pathOf(kind) + "/" + name + "?propagationPolicy=Background";
    return !request({"delete", "--interactive=false", "--raw=" + path}, true).isNull();
}

int Kubectl::exec(const std::string& pod, const std::vector<std::string>& command, bool pty,
                  Streams streams) const {
    std::vector<std::string> words{
        "exec", "--stdin", pty ? "--tty=true" : "--tty=false", std::string("--container=") + containerName,
        pod,    "--"};
    words.insert(words.end(), command.begin(), command.end());

    // kubectl's own words share a stream with the command's. What looks like them waits for what follows.
    const Sink passOn = streams.errors;
    std::string errors;
    std::string held;
    streams.errors = [&](std::string_view more) {
        keepingTheEnd(errors)(more);
        const std::size_t at = ownWordsAt(more);
        if (at > 0 || held.size() > keptErrors) {
            passOn(std::exchange(held, {}).append(more.substr(0, at)));
        }
        held += more.substr(at);
    };
    const int status = runCommand(line(words), streams);
    if (status == overdue) {
        throw tooSlow(m_place, streams.seconds);
    }
    // kubectl exits with 1 for its own faults too. Only this line marks a status as the command's.
    const std::string mark = exitMark + std::to_string(status) + "\n";
    if (status != 0 && errors.find(mark) == std::string::npos) {
        throw explain(m_place, errors);
    }
    passOn(replaced(held, mark, ""));
    return status;
}

std::string Kubectl::script(const std::string& pod, std::vector<std::string> scriptAndWords,
                            std::string_view input, int seconds) const {
    scriptAndWords.insert(scriptAndWords.begin() + 1, "sh");
    scriptAndWords.insert(scriptAndWords.begin(), {"sh", "-c"});
    const Fd file = runtime::memoryFile(input);
    std::string output;
    std::string errors;
    const int status =
        exec(pod, scriptAndWords, false, {file.get(), collecting(output), keepingTheEnd(errors), seconds});
    if (status != 0) {
        throw cannotStart("a command in the pod ended with status " + std::to_string(status) + ": " +
                              elided(trimmed(errors), 500),
                          "Use an image with a shell and the basic tools, as docs/kubernetes.md lists them.");
    }
    return output;
}

} // namespace nodgate::kube
