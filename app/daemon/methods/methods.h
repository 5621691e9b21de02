#pragma once

#include "app/daemon/server.h"

namespace nodgate::server {

/// Work on a run that must not overlap with other such work. Its turn lasts while a copy of the call lives.
using Task = std::function<void(Run&, const Call&)>;
void inTurn(Run& run, const Call& call, const Task& task);

/// What a method works with. Only `call` may be kept past the method's return, as a copy.
struct Invocation {
    Server& server;
    Supervisor& supervisor;
    Connection& connection;
    const Call& call;
    const Json& params;
    std::string_view body;

    Run& run() const { return supervisor.find(params["run"].str()); }
    void inTurn(const Task& task) const;
    /// A sandboxed agent cannot reach the socket. A host run's can, and at least must not do so openly.
    void requirePerson() const;
};

using Method = void (*)(const Invocation&);
using MethodTable = std::map<std::string_view, Method>;

/// Runs one of the methods of docs/protocol.md.
void dispatch(const std::string& method, const Invocation& invocation);
/// Replies with a page of the receipts of a run or a workflow.
void listReceipts(const Invocation& in, const std::string& id);

MethodTable apiMethods();
MethodTable approvalMethods();
MethodTable browserMethods();
MethodTable controlMethods();
MethodTable evidenceMethods();
MethodTable firewallMethods();
MethodTable outboxMethods();
MethodTable identityMethods();
MethodTable keyMethods();
MethodTable reviewMethods();
MethodTable secretMethods();
MethodTable skillMethods();
MethodTable snapshotMethods();
MethodTable startMethods();
MethodTable storageMethods();
MethodTable terminalMethods();
MethodTable usageMethods();
MethodTable workflowMethods();

} // namespace nodgate::server
