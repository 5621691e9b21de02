#pragma once

#include "core/model/finding.h"

#include <functional>
#include <memory>
#include <span>

namespace nodgate::scan {

/// One entry of a file in resources/patterns/; docs/secrets.md gives the format.
struct Pattern {
    std::string_view id;
    std::string_view kind;
    std::string_view description;
    std::string_view check; ///< Names a further test, which the file's user applies; may be empty.
    std::string_view regex; ///< With definitions put in, and "(?i)" in front where it is caseless.
    Severity severity;
};

/// What nodgate_patterns() compiles into a target.
struct CompiledPatterns {
    std::span<const Pattern> patterns;
    std::string_view database;
    std::string_view quickDatabase; ///< Without the patterns that are marked `slow`; empty where none is.
};

struct Match {
    const Pattern* pattern;
    std::string_view whole; ///< A part of the text that was searched.
    std::string_view value; ///< The first capturing group that took part, else the whole.
};

/// Searches bytes for all patterns of a file at once, in linear time. Threads may share one.
/// Its first search copies the database, so keep it in a function's static variable.
class Matcher {
public:
    /// How far a match may reach to either side of the place where it is first certain.
    static constexpr std::size_t reach = 16 << 10;

    /// Quick leaves out the patterns that are marked `slow`, for a text in which they cannot match.
    enum class Which { All, Quick };

    explicit Matcher(const CompiledPatterns& compiled);
    ~Matcher();

    std::span<const Pattern> patterns() const;
    /// The patterns that match anywhere, each once, in the file's order.
    std::vector<const Pattern*> matching(std::string_view text) const;
    /// Visits each match until `visit` returns false. Matches of one pattern do not overlap.
    void find(std::string_view text, const std::function<bool(const Match&)>& visit,
              Which which = Which::All) const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace nodgate::scan
