#pragma once

#include "core/base/error.h"
#include "runtimes/process/child.h"

namespace nodgate::bench {

/// A peer that this machine lacks. Rows say so, and still give the figures that they have.
class Missing : public Error {
public:
    explicit Missing(const std::string& package) : Error(Kind::Refused, package + " is not installed") {}
};

/// Throws after Ctrl-C. That does not reach the peers, so it takes effect here, where unwinding stops them.
void stopIfInterrupted();
void noticeInterruptions();

/// The path of a program on the PATH or in /usr/sbin. Throws Missing, with the package that has it.
std::string installed(const std::string& program, const std::string& package);
/// A home and a state folder under `folder`, and none of the user's settings, keys or proxies.
runtime::Environment environmentIn(const fs::path& folder);
/// Returns the file under `folder` that holds the output, until the next call. Throws unless it exits with 0.
fs::path runToEnd(const std::vector<std::string>& arguments, const fs::path& folder,
                  const runtime::Environment& more = {});
std::string outputOf(const std::vector<std::string>& arguments, const fs::path& folder);

/// The product, with its state under `folder`. Its daemon starts on demand and ends with the object.
class Nodgate {
public:
    explicit Nodgate(fs::path folder);
    Nodgate(const Nodgate&) = delete;
    Nodgate& operator=(const Nodgate&) = delete;
    ~Nodgate();

    /// Runs `nodgate ARGUMENTS...` as runToEnd() does.
    fs::path command(std::vector<std::string> arguments, const runtime::Environment& more = {}) const;
    /// Starts `nodgate run --detach ARGUMENTS...` in repository(), and returns the run's id.
    std::string start(std::vector<std::string> arguments, const runtime::Environment& more = {}) const;
    pid_t daemon() const;
    /// An empty git repository, for `--repo`.
    fs::path repository() const { return m_folder / "repository"; }

private:
    fs::path m_folder;
};

} // namespace nodgate::bench
