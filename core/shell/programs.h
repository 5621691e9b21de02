#pragma once

#include "core/shell/shell.h"

#include <span>

/// What is known about programs, as tables. Lists are words parted by single spaces.
namespace nodgate::shell {

/// A program whose first operand is a subcommand.
struct Suite {
    std::string_view names;
    std::string_view valued; ///< Options before the subcommand that take the next word.
    std::string_view flags;  ///< And those that take none.
    /// Of both, those that can make it run something else. An allow rule does not pass over them.
    std::string_view potent;
    std::string_view groups;   ///< Subcommands that have subcommands of their own; "*" for all.
    std::string_view optional; ///< Groups that may be left out, as in `docker image push`.
};

/// A program that runs another.
struct Wrapper {
    enum class Kind {
        Plain,       ///< It adds no power, so what it runs needs the permission.
        Runner,      ///< It needs the permission itself.
        Interpreter, ///< The same, for a script or module that runs within its process.
        Loader,      ///< The same, for a program.
    };

    std::string_view names;
    Kind kind;
    std::string_view valued;
    std::string_view flags;
    std::string_view scripts;    ///< Options whose value is a command line.
    std::string_view stops;      ///< Options with which no operand is a program.
    std::string_view subcommand; ///< Words that must come first, in order.
    std::size_t operands = 0;    ///< How many more stand before the program.
    bool joins = false;          ///< It hands the rest to a shell, as one line.
};

/// One word that begins with a dash, as getopt reads it.
struct Option {
    std::string name; ///< Of a bundle, the letter that takes a value, or else the last.
    bool known = false;
    bool takesNext = false;
    std::size_t valueAt = 0; ///< Where a value within the word begins; 0 for none.
};

/// `valued` holds several lists.
Option readOption(std::string_view word, std::initializer_list<std::string_view> valued,
                  std::string_view flags);

/// "python" for "python3.11", and so on. Most names stay as they are.
std::string_view familyOf(std::string_view name);
const Suite* findSuite(std::string_view name);
std::span<const Wrapper> wrappers();
bool isShell(std::string_view name);
/// Whether the name alone says nothing of what will run: a shell, an interpreter or a wrapper.
bool runsAnything(std::string_view name);
/// Whether `-name` is one option for this program, and not four.
bool hasLongSingleDashes(std::string_view name);
/// The words that mean the same as `word` after the program and subcommand, itself included; or empty.
std::string_view synonyms(std::string_view name, std::string_view subcommand, std::string_view word);
/// Whether setting it leaves alone which programs run and what code they load.
bool isPlainVariable(std::string_view name);

} // namespace nodgate::shell
