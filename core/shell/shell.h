#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Reads a command line as bash would, without running any of it.
namespace nodgate::shell {

constexpr std::size_t maxBytes = 1 << 20;
constexpr std::size_t maxNesting = 16;
constexpr std::size_t maxExpansion = 1 << 20; ///< Bytes that variables and braces may add.

/// In a shape: a stretch that is known only at run time.
constexpr char gap = '\0';

/// What a word turns into.
struct Value {
    enum class Count {
        One,
        Many, ///< Any number of words, each of this shape.
        Any,  ///< Any number of any words.
    };

    /// The likeliest text: without quotes, and with variables put in. An unknown one stays as ${name}.
    std::string text;
    /// What is certain: the text, with a `gap` for each part that is not.
    std::string shape;
    Count count = Count::One;

    static Value literal(std::string_view text) { return {std::string(text), std::string(text)}; }
    static Value anything() { return {"${1}", {gap}, Count::Any}; }
    bool certain() const { return shape.find(gap) == std::string::npos; }
};

struct Command;
/// Every simple command, in the order of the text, whatever conditions and functions it stands in.
using Script = std::vector<Command>;

struct Word : Value {
    Script substituted; ///< The commands of $(...), `...` and <(...) within it.
};

struct Redirect {
    std::string sign; ///< Such as ">>" or ">&". For "<<" and "<<<", the target is the text itself.
    Word target;
    bool standardInput = false;
};

struct Command {
    std::vector<Word> words;
    std::vector<Redirect> redirects;
    std::size_t assignments = 0; ///< How many of the words, from the first, set variables.
    bool piped = false;          ///< It reads the output of the command before it.
    /// It starts nothing itself: the head of a `for` or `case`, a test, a subshell, or a block's end.
    bool syntax = false;

    /// The redirect that its standard input comes from, or null.
    const Redirect* input() const;
};

struct Reading {
    Script script; ///< Bad syntax is read leniently, so this holds what could be made out.
    /// The first thing that was not understood, as a phrase that quotes no text. Empty if all was.
    std::string problem;
    bool overLimit = false;
    bool definesFunctions = false;
};

Reading read(std::string_view text);
/// The text as it would be if every unknown variable were empty.
std::string withoutUnknowns(std::string_view text);
/// Whether `word` is one of the `words`, which are parted by single spaces.
bool isOneOf(std::string_view word, std::string_view words);

} // namespace nodgate::shell
