#pragma once

#include "core/gateway/mask.h"

#include <optional>

/// Reads what a container engine prints, for the gate: docs/container-gateway.md.
namespace nodgate::gateway {

/// One item of the engine's `container inspect`, podman's or docker's.
class Container {
public:
    explicit Container(Json inspected) : m_facts(std::move(inspected)) {}
    /// Throws where the text is no list of containers.
    static std::vector<Container> listFrom(std::string_view printed);

    const std::string& id() const { return m_facts["Id"].str(); }
    std::string name() const;
    std::string workdir() const;
    /// Whether it is that of a run, even under another name.
    bool isNodgates() const;
    /// Why no command may run in it, as a sentence; empty where one may. `guarded` are the paths on this
    /// machine that it must not reach.
    std::string obstacleToCommands(const std::vector<std::string>& guarded) const;

    /// `mask` with this container's secrets added.
    Mask masking(Mask mask) const;
    /// What an agent is told, in a list and in full. Neither says where a mount comes from.
    Json summary(const Mask& mask) const;
    Json details(const Mask& mask) const;

private:
    std::vector<std::string> command() const;

    Json m_facts;
};

/// Reads the answer to runtime::linkProbe() as `{path: target}`, with an empty target for one that could
/// not be read. Gives nothing where the probe did not come to its end.
std::optional<Json> readLinks(std::string_view printed);

} // namespace nodgate::gateway
