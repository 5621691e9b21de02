#pragma once

#include "core/inspect/cleared.h"
#include "core/inspect/known.h"
#include "core/model/action.h"
#include "core/model/finding.h"

/// Finds secrets and sensitive data in what an agent sends: docs/secrets.md. Every function is pure,
/// but for `Options::cleared`, and may be called from any thread. Findings are of the kinds "secret",
/// "canary", "sensitive", "entropy" and "unscannable"; the last means that something could not be read, and
/// must not pass as clean.
namespace nodgate::inspect {

/// Of one body, frame or text, before and after decompression.
constexpr std::size_t maxScanBytes = 64 << 20;
/// One scan reports a pattern once for each place, and no more findings than this.
constexpr std::size_t maxFindings = 32;

struct Options {
    const Known* known = nullptr;
    /// Whether random-looking data in a URL or host name is a finding. Off for a model's provider.
    bool entropy = true;
    /// Spares a request the search of headers that an earlier one had. It changes no finding.
    Cleared* cleared = nullptr;
};

std::vector<Finding> scanRequest(const HttpRequest& request, const Options& options = {});
/// Any bytes: a WebSocket message, a command, a statement, lines of a diff. `where` goes into findings.
std::vector<Finding> scanText(std::string_view text, std::string_view where, const Options& options = {});
/// Keys and values, and values split over several fields.
std::vector<Finding> scanJson(const Json& value, std::string_view where, const Options& options = {});

} // namespace nodgate::inspect
