#pragma once

#include "runtimes/provider/messages.h"
#include "runtimes/provider/target.h"

#include <functional>
#include <optional>

namespace nodgate::provider {

/// Which far resource a verb is about.
struct Lease {
    Target target;
    std::string run;    ///< 1 to 40 of a-z, 0-9 and inner "-", so it fits any name or label as it is.
    std::string handle; ///< Empty where it is not known; every verb must do without.
};

/// An adapter of `nodgate-provider`. One process serves one verb, with the user's environment and with
/// SIGPIPE at its default. A failure is an Error with cause and remedy.
class Provider {
public:
    virtual ~Provider() = default;

    /// A failure leaves nothing.
    virtual Machine create(const Lease& lease, const Order& order) = 0;
    /// Joins descriptors 0, 1 and 2 to `command` there, and returns its status. It may execve instead.
    virtual int exec(const Lease& lease, const std::vector<std::string>& command, bool pty) = 0;
    /// Writes standard input to `path`, which is whole or absent. By default through exec() and `sh`.
    virtual int copyIn(const Lease& lease, const std::string& path, unsigned mode);
    /// Writes `path` to standard output. By default through exec() and `cat`.
    virtual int copyOut(const Lease& lease, const std::string& path);
    /// A name that Order::snapshot takes. By default a refusal.
    virtual std::string snapshot(const Lease& lease);
    /// Lets the resource live for `seconds` from now.
    virtual void renew(const Lease& lease, std::int64_t seconds) = 0;
    /// Succeeds where nothing is left, also where nothing was made.
    virtual void destroy(const Lease& lease) = 0;
    /// Contacts nothing without a target. The details say what the adapter has been tried against.
    virtual std::vector<Check> check(const std::optional<Target>& target) = 0;
};

/// `words` as one command for a POSIX shell, each quoted.
std::string shellCommand(const std::vector<std::string>& words);
/// As chmod takes it.
std::string octalMode(unsigned mode);
/// For copyIn(): gives `take` all of standard input, a piece at a time.
void readFileToCopy(const std::function<void(std::string_view)>& take);
/// For check(): passes with the detail that `trial` returns, or fails with the Error that it throws.
Check attempt(const std::string& name, const std::string& title, const std::function<std::string()>& trial);

} // namespace nodgate::provider
