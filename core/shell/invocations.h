#pragma once

#include "core/shell/shell.h"

/// What a command line would start, seen through its wrappers.
namespace nodgate::shell {

/// A program with its arguments.
struct Invocation {
    std::string name;         ///< Without its folder.
    std::vector<Value> words; ///< The first is the program as it was written.
    /// It does nothing by itself, or another invocation stands for it: only a restriction concerns it.
    bool incidental = false;
    /// Nothing around it changes what it does: no potent variable, odd wrapper or far-reaching redirect.
    bool plain = true;
    /// For a runner such as `npx` or `python -m`: which of the words is what it runs.
    std::size_t runs = 0;
    /// What about it is known only at run time, as a phrase that quotes no text. Empty if nothing.
    std::string doubt;
    std::string path; ///< The program's absolute path, where that is known.
    /// The doubt is only about a value, such as a variable's, within commands that could be read.
    bool lacksValue = false;
};

/// What cannot be read at all is an invocation with a doubt and no words.
std::vector<Invocation> invocationsOf(std::string_view line);
/// The ways to name one `execve`, the called name first. It looks into interpreters, which start
/// nothing that would be seen later, and not into shells or wrappers, which do.
std::vector<Invocation> invocationsOf(std::string_view path, std::string_view realPath,
                                      const std::vector<std::string>& arguments);
/// Whether it has a loop, or a program such as `xargs` that starts another again and again.
bool mayRepeat(std::string_view line);
/// Whether a program's path is a bare name, or lies in one of the system's folders.
bool isUsualProgram(std::string_view path);

} // namespace nodgate::shell
