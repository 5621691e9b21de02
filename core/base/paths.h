#pragma once

#include "core/base/files.h"

namespace nodgate {

/// Where nodgate keeps things: all under $NODGATE_HOME where that is set, else the XDG directories.
struct Paths {
    fs::path data;   ///< Database, key, workspaces, control socket.
    fs::path config; ///< Settings and the user's own agent profiles.

    static Paths fromEnvironment();
    static Paths under(const fs::path& home);

    // The socket lies beside the database, not in $XDG_RUNTIME_DIR: a login and a cron job disagree
    // about that variable, and one database must have one daemon.
    fs::path socket() const { return data / "daemon.sock"; }
    fs::path lock() const { return data / "daemon.lock"; }
    fs::path log() const { return data / "daemon.log"; }
    fs::path database() const { return data / "nodgate.db"; }
    fs::path signingKey() const { return data / "signing.key"; }
    fs::path runs() const { return data / "runs"; }
};

/// An environment variable's value; empty where it is not set.
std::string environmentValue(const char* name);
/// The path of another nodgate program, which stands beside the running one.
fs::path siblingProgram(std::string_view name);

} // namespace nodgate
