// What is settled before a container is made.

#include "runtimes/container/container.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "runtimes/container/devcontainer.h"
#include "runtimes/container/engine.h"
#include "runtimes/runtime/limits.h"
#include "runtimes/runtime/ports.h"

#include <unistd.h>

namespace nodgate::runtime {
namespace {

constexpr std::size_t largestDevContainer = std::size_t{1} << 20;

/// Fills in what the user left open, and returns the file's variables.
Environment followDevContainer(Options& options, const fs::path& source, std::vector<std::string>& warnings) {
    const std::optional<fs::path> file = DevContainer::find(source);
    if (!file) {
        throw cannotStart("a container needs an image, and the repository has no devcontainer.json",
                          "Name one with --image, or in a workflow with the key `image`.");
    }
    DevContainer settings = DevContainer::parse(readFile(*file, largestDevContainer), *file);
    options.image = settings.image;
    if (options.setup.empty()) {
        options.setup = settings.setup;
    }
    if (!settings.ignored.empty()) {
        warnings.push_back("Ignored in " + file->filename().string() + ": " +
                           revealed(elided(join(settings.ignored, ", "), 500)) +
                           ". Only image, postCreateCommand and plain containerEnv values are followed.");
    }
    return std::move(settings.variables);
}

std::string noCgroup(const Engine& engine) {
    return engine.name() + " has no cgroup for it on this machine";
}

} // namespace

std::string Container::description() const {
    return "A private clone in an image of your choice, with no network but the gate.";
}

std::vector<Control> Container::controls(const Options& options,
                                         const Environment& /*userEnvironment*/) const {
    return isolatedControls(options);
}

void Container::requireUsable(const Environment& userEnvironment) const {
    const Engine installed(userEnvironment);
}

void Container::configure(Options& options, const fs::path& source, const Environment& userEnvironment,
                          std::vector<std::string>& warnings) const {
    const Engine engine(userEnvironment);
    checkPorts(options.ports, true);
    Options::Settled& settled = options.settled;
    if (options.image.empty()) {
        settled.variables = followDevContainer(options, source, warnings);
    }
    Engine::Image image = engine.inspect(options.image);
    settled.imageId = image.id;
    settled.variables.merge(image.variables);

    // Podman takes a second to describe itself, so it is asked only where that matters.
    if (!engine.isPodman() || options.cpus > 0 || options.memoryBytes > 0) {
        const Engine::Abilities abilities = engine.abilities();
        settled.rootIsUser = abilities.rootless && !engine.isPodman();
        settled.limitsCpus = abilities.limitsCpus;
        settled.limitsMemory = abilities.limitsMemory;
        settled.whyUnlimited = noCgroup(engine);
        warnOfUnenforcedLimits(options, warnings);
    }
    settled.canBeRoot = engine.isPodman() || settled.rootIsUser || ::getuid() == 0;
}

std::vector<Check> Container::probe(const Environment& userEnvironment) const {
    try {
        const Engine engine(userEnvironment);
        const Engine::Abilities abilities = engine.abilities();
        const bool limits = abilities.limitsCpus && abilities.limitsMemory;
        return {
            {"container", "Container engine", true,
             engine.program().string() + (abilities.rootless ? ", rootless" : ", as root"), "", false},
            {"container.limits", "Container limits", limits,
             limits ? "CPU and memory can be limited"
                    : (abilities.limitsMemory ? "CPU cannot be limited: " : "memory cannot be limited: ") +
                          noCgroup(engine),
             "Use cgroup v2, and let systemd delegate the cpu and memory controllers to your user.", false}};
    } catch (const Error& error) {
        return {{"container", "Container engine", false, error.what(), error.remedy(), false}};
    }
}

std::string Container::remedyFor(std::string_view message) const {
    return engineRemedy(message);
}

} // namespace nodgate::runtime
