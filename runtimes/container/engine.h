#pragma once

#include "runtimes/layout/layout.h"

namespace nodgate::runtime {

/// The container engine's command line: podman, or else docker.
class Engine {
public:
    struct Image {
        std::string id;
        Environment variables;
    };

    struct Abilities {
        bool rootless = false;
        bool limitsCpus = false;
        bool limitsMemory = false;
    };

    /// Throws where neither is installed.
    explicit Engine(const Environment& userEnvironment);

    const fs::path& program() const { return m_program; }
    std::string name() const { return m_program.filename(); }
    bool isPodman() const { return name() == "podman"; }
    /// Of the user's variables, those that tell the engine where its things are.
    const Environment& environment() const { return m_environment; }
    std::vector<std::string> command(const std::vector<std::string>& arguments) const;

    // Each of these waits for the engine, for ten seconds at most.

    /// Looks only at the images that are here; throws, with the command to pull it, for any other.
    Image inspect(const std::string& image) const;
    Abilities abilities() const;

private:
    Json ask(const std::vector<std::string>& arguments) const;

    fs::path m_program;
    Environment m_environment;
};

/// What to do where an engine failed with `message`.
std::string engineRemedy(std::string_view message);

} // namespace nodgate::runtime
