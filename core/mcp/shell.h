#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Reads a command line as a shell would, without running any of it. Bad syntax is read leniently.
namespace nodgate::mcp::shell {

constexpr std::size_t maxNesting = 16;
constexpr std::size_t maxExpansion = 1 << 20; ///< Bytes that variables and braces may add.

struct Command;
using Script = std::vector<Command>;

struct Word {
    /// With quotes and escapes removed and known variables put in. An unknown one stays as ${name}.
    std::string text;
    Script substituted; ///< The commands of $(...), `...` and <(...) within it.
};

struct Redirect {
    std::string sign; ///< Such as ">>" or ">&".
    Word target;
};

struct Command {
    std::vector<Word> words;
    std::vector<Redirect> redirects;
    std::string input;  ///< A here-document or here-string.
    bool piped = false; ///< It reads the output of the command before it.
};

/// Nothing where the text passes one of the limits.
std::optional<Script> parse(std::string_view text);
/// The text as it would be if every unknown variable were empty.
std::string withoutUnknowns(std::string_view text);

} // namespace nodgate::mcp::shell
