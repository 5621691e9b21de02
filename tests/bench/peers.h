#pragma once

#include "runtimes/process/child.h"
#include "tests/bench/load.h"

#include <optional>

namespace nodgate::bench {

/// Debian's mitmdump with its defaults, quiet, verifying the upstream against `upstreamCa`.
class Mitmproxy {
public:
    Mitmproxy(const fs::path& folder, const fs::path& upstreamCa);

    static std::string version(const fs::path& folder);
    Tally measure(const Load& load) const { return generate(load, m_way); }

private:
    std::optional<runtime::Child> m_process;
    Way m_way;
};

/// The product as a user runs it: the load is the agent of a sandboxed run, with receipts on.
class Nodgate {
public:
    Nodgate(fs::path folder, const fs::path& upstreamCa, std::uint16_t upstreamPort);
    ~Nodgate();

    /// Throws unless every request has its receipt.
    Tally measure(const Load& load);

private:
    /// Returns the file that holds the command's output.
    fs::path command(std::vector<std::string> arguments) const;
    void checkReceipts(const std::string& run, const Load& load, std::int64_t requests) const;

    fs::path m_folder;
    int m_runs = 0;
};

} // namespace nodgate::bench
