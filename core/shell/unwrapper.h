#pragma once

#include "core/shell/invocations.h"
#include "core/shell/programs.h"

#include <optional>

namespace nodgate::shell {

using Values = std::vector<Value>;

/// Collects invocations. invocations.cpp has commands and builtins, and wrapping.cpp the programs
/// that run others.
class Unwrapper {
public:
    /// What a command inherits from those around it.
    struct Setting {
        bool incidental = false;
        bool plain = true;
        std::size_t depth = 0;
        bool fed = false;             ///< Its standard input is a pipe or a redirect.
        bool fedByFile = false;       ///< And that is a file.
        const Value* input = nullptr; ///< Or this text.
    };

    /// With `oneProcess`, it leaves out what would be another process.
    explicit Unwrapper(bool oneProcess) : m_oneProcess(oneProcess) {}

    std::vector<Invocation> found;
    bool loops = false;

    /// `tail` is added to the line's last command.
    void addLine(const Value& line, Setting setting, const Values& tail = {});
    void addProgram(Values words, Setting setting);
    /// A script or module, under the name of the program that it is.
    void addScript(Values words);

private:
    /// What the readings of one wrapper's words share.
    struct Wrapping {
        std::size_t self;
        const Wrapper& wrapper;
        const Values& words;
        Setting& setting;
        std::string placeholder; ///< Of `xargs -I`.
        bool wraps = false;      ///< Something that it runs was found.
    };

    void addCommands(const Script& script, const Setting& setting, const Values& tail);
    void addCommand(const Command& command, Setting setting, const Values& tail);
    void noteAssignment(const Value& assignment, Setting& setting);
    void doubt(const std::string& what, bool lacksValue = false);
    bool spend(std::size_t bytes);

    // `self` is the place in `found` of the invocation that has these words.
    void followBuiltin(std::size_t self, const Values& words, const Setting& setting);
    void followShell(std::size_t self, const Values& words, const Setting& setting);
    void followScriptFile(const Value* file, const Setting& setting);
    void followFind(const Values& words, const Setting& setting);
    void followGit(const Values& words, Setting setting);
    void followWrapper(std::size_t self, const Wrapper& wrapper, const Values& words, Setting setting);
    /// Returns the words at which reading goes on. `begun`: the wrapper's subcommand has been passed.
    std::vector<std::size_t> followOption(Wrapping& wrapping, std::size_t at, bool begun);
    void addWrapped(const Wrapper& wrapper, Values words, const std::string& placeholder,
                    const Setting& setting);

    bool m_oneProcess;
    bool m_functions = false;
    std::size_t m_budget = 16 * maxBytes;
};

/// The words as one line, as `eval` makes it.
Value joined(std::span<const Value> words);
/// What follows the first `length` bytes, which must be certain.
Value after(const Value& value, std::size_t length);

} // namespace nodgate::shell
