#pragma once

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/json.h"

#include <algorithm>
#include <map>
#include <optional>
#include <source_location>

/// One target for each parser: docs/testing.md.
namespace nodgate::fuzz {

using namespace std::string_literals;
using Input = std::string_view;
using Seeds = std::vector<std::string>;

struct Target {
    /// Returns whether the parser took the input. It throws, or crashes, only for a fault.
    bool (*run)(Input);
    /// The parser must take the first. Inputs that once showed a fault go last.
    Seeds (*seeds)();
};

std::map<std::string, Target>& targets();

/// Defines the target `name`. The seeds follow the name, and the function's body follows the macro.
#define FUZZ(name, ...)                                                                                      \
    bool name##Target(Input input);                                                                          \
    const bool name##Known =                                                                                 \
        targets().emplace(#name, Target{name##Target, [] { return Seeds{__VA_ARGS__}; }}).second;            \
    bool name##Target(Input input)

/// Throws, though no Error, unless a property holds.
void expect(bool holds, std::source_location place = std::source_location::current());

/// Nothing where `read` refuses its input in the way that it is meant to.
template <typename Refusal = Error, typename Read>
auto attempt(const Read& read) -> std::optional<decltype(read())> {
    try {
        return read();
    } catch (const Refusal&) {
        return std::nullopt;
    }
}

/// The same for a `read` that returns nothing.
template <typename Refusal = Error, typename Read>
bool succeeds(const Read& read) {
    return attempt<Refusal>([&read] { return read(), true; }).has_value();
}

/// The input in pieces, cut where its own bytes decide. Each has memory of its own, so that a read
/// past its end is seen.
class Pieces {
public:
    static Pieces whole(Input input) { return {input, input.size()}; }
    static Pieces cut(Input input);

    auto begin() const { return m_views.begin(); }
    auto end() const { return m_views.end(); }

private:
    Pieces(Input input, std::size_t longest);

    std::vector<std::vector<char>> m_bytes;
    std::vector<Input> m_views;
};

/// Expects the same from `read` however the input is cut, and returns it.
template <typename Read>
auto sameInPieces(Input input, const Read& read,
                  std::source_location place = std::source_location::current()) {
    auto whole = read(Pieces::whole(input));
    expect(whole == read(Pieces::cut(input)), place);
    return whole;
}

/// Takes the first line off `input`.
Input takeLine(Input& input);
std::vector<Input> sections(Input input, Input separator);
/// Null for anything but JSON.
Json jsonOrNull(Input input);
bool isUtf8(Input text);
/// UTF-8 with no control character but those in `allowed`.
bool isHarmless(Input text, Input allowed = "");
bool liesIn(Input part, Input whole);
/// With zlib's `windowBits`: 15 for its own wrapper, 31 for gzip and -15 for none.
std::string deflated(Input bytes, int windowBits);
std::string zstdPacked(Input bytes);
/// Makes the file anew. Some file systems wait for the disk where one is truncated and written again.
void putFile(const fs::path& path, Input bytes);
/// An empty folder in the program's own scratch space, which is its working directory.
fs::path freshFolder(const std::string& name);

} // namespace nodgate::fuzz
