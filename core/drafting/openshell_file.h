#pragma once

#include "core/policy/policy.h"

/// An OpenShell policy as it is written, with its presets expanded. Patterns are still OpenShell's.
namespace nodgate::drafting::openshell {

using Texts = std::vector<std::string>;

enum class Speech { Any, Tcp, Rest, WebSocket, Graphql, Sql, Mcp, JsonRpc };

/// An allow or deny rule.
struct Clause {
    std::string place; ///< The path of its key, for notes.
    std::string method;
    std::string path;
    std::vector<policy::NamedPatterns> query;
    std::string command;
    std::string operationType;
    std::string operationName;
    Texts fields;
    Texts tools;
};

struct Target {
    std::string place;
    std::string host; ///< In lower case; empty where `allowedIps` alone names the destination.
    std::vector<std::uint16_t> ports;
    std::string path;
    Texts binaries;
    Texts allowedIps;
    Speech speech = Speech::Any;
    bool enforced = false;
    bool allMcpMethods = false;
    std::vector<Clause> allows;
    std::vector<Clause> denies;

    bool isInspected() const { return speech != Speech::Any && speech != Speech::Tcp; }
};

struct Middleware {
    std::string place;
    Texts include;
    Texts exclude;
};

struct File {
    std::vector<Target> targets;
    std::vector<Middleware> middlewares;
    Texts readOnly;
    Texts readWrite;
    bool workdir = true;
    Texts notes; ///< About settings that have no counterpart.
};

/// Throws a bad-input Error that names file, line and key.
File read(std::string_view text, const std::string& name);

} // namespace nodgate::drafting::openshell
