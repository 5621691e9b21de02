#pragma once

#include "core/base/json.h"

#include <map>

namespace nodgate::mcp {

/// SHA-256 of a tool's whole definition, whatever the order of its keys.
std::string definitionDigest(const Json& tool);
/// Two definitions line by line, with "- " and "+ " before what differs. Invisible characters are
/// revealed. `before` may be null.
std::string definitionDiff(const Json& before, const Json& after);

/// A tool whose definition is not the pinned one.
struct Drift {
    std::string tool;
    std::string digest; ///< Of the new definition.
    std::string diff;
    Json definition; ///< The new one.
};

/// The accepted definitions of one server's tools.
class Pins {
public:
    /// Reads what toJson() wrote. Throws a bad-input Error for anything else.
    static Pins fromJson(const Json& json);
    /// `{version: 1, tools: {NAME: {digest, definition}}}`.
    Json toJson() const;

    bool empty() const { return m_tools.empty(); }
    std::size_t size() const { return m_tools.size(); }
    /// Null where the tool has no pin.
    const Json* find(const std::string& name) const;
    /// Adds or replaces the pin of the tool that `definition` names.
    void pin(const Json& definition);

    bool operator==(const Pins&) const = default;

private:
    std::map<std::string, Json> m_tools;
};

} // namespace nodgate::mcp
