#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace nodgate::injection {

/// How clearly a text is shown rather than said.
enum class Quoting : char {
    None,
    Loose, ///< A list item, a table cell, a JSON value, or what follows a colon.
    Clear, ///< Quotation marks, code or a block quote.
};

struct Sentence {
    /// The form that resources/patterns/injection.yaml matches: lower case, one space between words,
    /// no quotation marks or emphasis, and " , " at both ends and wherever a clause may begin.
    std::string_view text;
    std::span<const Quoting> quoting; ///< For each byte of `text`.
    std::size_t begin = 0;            ///< Its place in the passage.
    std::size_t end = 0;
    bool hidden = false; ///< A browser would not show it.
};

/// `list` points into the other members, so this is moved and never copied.
struct Sentences {
    std::vector<Sentence> list;
    std::vector<char> texts;
    std::vector<Quoting> quotings;
};

/// Cuts prose, Markdown, HTML, JSON or code into sentences. The passage may begin anywhere.
Sentences splitSentences(std::string_view passage);

} // namespace nodgate::injection
