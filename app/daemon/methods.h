#pragma once

#include "app/daemon/server.h"

namespace nodgate::server {

/// What a method works with. Only `call` may be kept past the method's return, as a copy.
struct Invocation {
    Server& server;
    Supervisor& supervisor;
    Connection& connection;
    const Call& call;
    const Json& params;
    std::string_view body;

    Run& run() const { return supervisor.find(params["run"].str()); }
};

using Method = void (*)(const Invocation&);
using MethodTable = std::map<std::string_view, Method>;

/// Runs one of the methods of docs/protocol.md.
void dispatch(const std::string& method, const Invocation& invocation);

MethodTable controlMethods();
MethodTable evidenceMethods();
MethodTable terminalMethods();

} // namespace nodgate::server
