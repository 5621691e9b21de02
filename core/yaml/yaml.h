#pragma once

#include "core/base/error.h"
#include "core/base/files.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

/// A strict reader for files that people write. Every failure is a bad-input Error that reads
/// "FILE:LINE: key.path: cause" and has a remedy.
namespace nodgate::yaml {

constexpr std::size_t maxBytes = 1 << 20; ///< Of the text, and of its values with aliases expanded.
constexpr std::size_t maxDepth = 32;

struct Value;

/// A place in a document. A missing key is a Node too, so that reading it names what is missing.
class Node {
public:
    /// Reads one document that is not empty. `file` is its name in errors.
    static Node parse(std::string_view text, const std::string& file);
    static Node load(const fs::path& file);

    /// Whether the key is there, even with no value.
    explicit operator bool() const { return m_value != nullptr; }
    bool isList() const;
    bool isMap() const;
    /// The key that this value stands under; empty for the root and for an item of a list.
    const std::string& key() const { return m_key; }
    /// Such as "network.rules[0].host".
    const std::string& path() const { return m_path; }

    // These four need a value.
    const std::string& string() const;
    bool boolean() const;
    std::int64_t integer(std::int64_t least, std::int64_t most) const;

    // These read a missing key, or one with no value, as empty.
    std::vector<Node> items() const;
    std::vector<std::string> strings() const;
    std::vector<Node> entries() const;
    Node operator[](std::string_view key) const;
    /// Refuses any other key, and suggests the nearest.
    void allowKeys(const std::vector<std::string>& keys) const;

    /// The position in `words` of this value, in any letter case.
    std::size_t oneOf(const std::vector<std::string>& words) const;
    /// An error about this place, for the caller to throw.
    Error error(const std::string& cause, std::string remedy) const;

private:
    Node() = default;

    Node child(std::shared_ptr<const Value> value, std::string path, int line) const;
    Error mismatch(const std::string& wanted, std::string remedy) const;
    const Value& asMap() const;

    std::shared_ptr<const Value> m_value;
    std::string m_file;
    std::string m_path;
    std::string m_key;
    int m_line = 1;
};

/// A character that only looks like a space, a quote, a dash or another of YAML's signs.
struct Slip {
    std::string name; ///< Such as "a curly quote (U+201C)".
    std::string remedy;
};

std::optional<Slip> slipIn(std::string_view text);

/// The word that `typed` is most likely a misspelling of, if any is close.
std::optional<std::string> nearestWord(std::string_view typed, const std::vector<std::string>& words);
/// "Did you mean ...? " where a word is close, then the list of words.
std::string suggestion(std::string_view typed, const std::vector<std::string>& words);
/// Text from a file, in quotes, made short and safe to show.
std::string cited(std::string_view text);

} // namespace nodgate::yaml
