#include "runtimes/container/engine.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>

namespace nodgate::runtime {
namespace {

constexpr int answerLimitMs = 10'000;
constexpr std::size_t longestAnswer = std::size_t{1} << 20;

bool mentionsAny(std::string_view message, std::initializer_list<const char*> parts) {
    return std::ranges::any_of(
        parts, [text = toLower(message)](const char* part) { return text.find(part) != std::string::npos; });
}

bool lists(const Json& list, const char* item) {
    return std::ranges::count(list.items(), Json(item)) > 0;
}

/// A repository may choose the name, which must not pass for an option, or for more than a word in
/// the pull command that the user is shown.
void requireImageName(const std::string& image) {
    constexpr std::string_view marks = "._-:/@";
    const auto fits = [marks](char each) {
        return (each >= 'a' && each <= 'z') || (each >= 'A' && each <= 'Z') || (each >= '0' && each <= '9') ||
               marks.find(each) != std::string_view::npos;
    };
    if (image.empty() || image.size() > 512 || image.front() == '-' || !std::ranges::all_of(image, fits)) {
        throw badInput("\"" + revealed(elided(image, 80)) + "\" is not the name of an image",
                       "Give one such as docker.io/library/debian:12.");
    }
}

} // namespace

Engine::Engine(const Environment& userEnvironment) {
    const std::string path = valueOf(userEnvironment, "PATH");
    m_program = findOnPath("podman", path);
    if (m_program.empty()) {
        m_program = findOnPath("docker", path);
    }
    if (m_program.empty()) {
        throw cannotStart("neither podman nor docker is on PATH",
                          "Install one: `sudo apt install podman uidmap`.");
    }
    for (const auto& variable : userEnvironment) {
        for (const char* prefix : {"HOME", "USER", "TMPDIR", "XDG_", "DBUS_SESSION_BUS_ADDRESS", "CONTAINER",
                                   "STORAGE_", "PODMAN_", "DOCKER_"}) {
            if (variable.first.starts_with(prefix)) {
                m_environment.insert(variable);
            }
        }
    }
    m_environment["PATH"] = path + ":" + systemPath;
}

std::vector<std::string> Engine::command(const std::vector<std::string>& arguments) const {
    std::vector<std::string> whole{m_program, "--log-level=error"};
    whole.insert(whole.end(), arguments.begin(), arguments.end());
    return whole;
}

Json Engine::ask(const std::vector<std::string>& arguments) const {
    const ErrorCapture answer;
    const ErrorCapture errors;
    Child child(command(arguments), m_environment, {-1, answer.fd(), errors.fd()});
    if (!child.endsWithin(std::chrono::milliseconds(answerLimitMs))) {
        throw cannotStart(name() + " gave no answer within ten seconds",
                          "Check that `" + name() + " info` works, and try again.");
    }
    if (child.wait() != 0) {
        throw cannotStart(name() + " failed: " + errors.text(), engineRemedy(errors.text()));
    }
    try {
        return Json::parse(answer.text(longestAnswer));
    } catch (const Error& error) {
        throw cannotStart("cannot read the answer of " + name() + ": " + error.what(), engineRemedy(""));
    }
}

Engine::Image Engine::inspect(const std::string& image) const {
    requireImageName(image);
    Json answer;
    try {
        answer = ask({"image", "inspect", image});
    } catch (const Error& error) {
        if (!mentionsAny(error.what(), {"image not known", "no such image"})) {
            throw;
        }
    }
    if (answer.items().empty()) {
        throw cannotStart("the image " + image + " is not on this machine, and nodgate never pulls one",
                          "Pull it: `" + name() + " pull " + image + "`.");
    }
    const Json& first = answer.items().front();
    Image found{.id = first["Id"].str()};
    for (const std::string& entry : first["Config"]["Env"].toStrings()) {
        if (const auto equals = entry.find('='); equals != std::string::npos) {
            found.variables[entry.substr(0, equals)] = entry.substr(equals + 1);
        }
    }
    return found;
}

Engine::Abilities Engine::abilities() const {
    if (!isPodman()) {
        const Json info = ask({"info", "--format={{json .}}"});
        const bool cgroups = info["CgroupDriver"].str() != "none";
        return {lists(info["SecurityOptions"], "name=rootless"), cgroups && info["CpuCfsQuota"].boolean(),
                cgroups && info["MemoryLimit"].boolean()};
    }
    const Json host = ask({"info", "--format=json"})["host"];
    const bool rootless = host["security"]["rootless"].boolean();
    // Anywhere else, rootless podman accepts a limit and drops it.
    const bool cgroups =
        !rootless || (host["cgroupVersion"].str() == "v2" && host["cgroupManager"].str() == "systemd");
    return {rootless, cgroups && lists(host["cgroupControllers"], "cpu"),
            cgroups && lists(host["cgroupControllers"], "memory")};
}

std::string engineRemedy(std::string_view message) {
    if (mentionsAny(message, {"subuid", "newuidmap", "insufficient uids", "keep-id"})) {
        return "Rootless podman needs the uidmap package, and a range for your user in /etc/subuid and "
               "/etc/subgid. After adding one, run `podman system migrate`.";
    }
    if (mentionsAny(message, {"docker.sock", "docker daemon"})) {
        return "Start docker and let your user reach it, or install podman.";
    }
    if (mentionsAny(message, {"no space left"})) {
        return "Free some space where the engine keeps its images.";
    }
    return "Run `nodgate doctor`. The engine must run on this machine, not in a virtual or remote one.";
}

} // namespace nodgate::runtime
