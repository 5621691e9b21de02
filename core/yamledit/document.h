#pragma once

#include "core/yamledit/outline.h"

/// Changes single values of a YAML text, and leaves its layout and every comment as they are.
namespace nodgate::yamledit {

/// Keys, and positions in lists as numbers.
using Path = std::vector<std::string>;

/// Whatever throws, with a bad-input Error, leaves the document as it was.
class Document {
public:
    /// Takes clean text, as cleanText() gives it, whose top is a mapping.
    explicit Document(std::string text);

    const std::string& text() const { return m_text; }
    /// Whether it can be changed: see Outlined::exact.
    bool editable() const { return m_outlined.exact; }
    /// Null where there is nothing. Every scalar is a string.
    Json at(const Path& path) const;
    /// From 1; 0 where there is nothing.
    int lineOf(const Path& path) const;

    /// Makes the mappings above it where they are missing.
    void set(const Path& path, const Json& value);
    void append(const Path& list, const Json& item);
    /// Also removes a key that would be left with nothing under it.
    void remove(Path path);

private:
    const Outline* find(const Path& path) const;
    void add(const Outline& parent, const std::string& key, const Json& value);
    void splice(std::size_t from, std::size_t to, const std::string& replacement);
    std::size_t lineStart(std::size_t at) const;
    std::size_t lineEnd(std::size_t at) const;

    std::string m_text;
    Outlined m_outlined;
};

/// "network.rules[0].host" as a path.
Path parsePath(std::string_view written);

} // namespace nodgate::yamledit
