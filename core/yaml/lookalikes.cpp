#include "core/base/text.h"
#include "core/yaml/value.h"

#include <algorithm>
#include <array>

// Word processors, chat programs and web pages put these in place of YAML's signs. YAML takes them
// for letters, so that a rule would be read with no error and never fire.
namespace nodgate::yaml {
namespace {

struct Lookalike {
    char32_t first;
    char32_t last;
    const char* name;
    char meant;
};

constexpr auto lookalikes = std::to_array<Lookalike>({{0xA0, 0xA0, "a no-break space", ' '},
                                                      {0x2000, 0x200A, "a typographic space", ' '},
                                                      {0x2010, 0x2015, "a typographic dash", '-'},
                                                      {0x2018, 0x201F, "a curly quote", '"'},
                                                      {0x2022, 0x2022, "a bullet", '-'},
                                                      {0x202F, 0x202F, "a no-break space", ' '},
                                                      {0x2212, 0x2212, "a minus sign", '-'},
                                                      {0x3000, 0x3000, "a full-width space", ' '},
                                                      {0xFF02, 0xFF02, "a full-width quote", '"'},
                                                      {0xFF0C, 0xFF0C, "a full-width comma", ','},
                                                      {0xFF1A, 0xFF1A, "a full-width colon", ':'}});

/// The first lookalike in `text` for which `counts(meant, offset, length)` holds.
std::optional<Slip> findSlip(std::string_view text, const auto& counts) {
    for (std::size_t at = 0; at < text.size();) {
        const CodePoint point = decodeUtf8(text.substr(at));
        const auto* const found = std::ranges::find_if(lookalikes, [&point](const Lookalike& each) {
            return point.value >= each.first && point.value <= each.last;
        });
        if (found != lookalikes.end() && counts(found->meant, at, point.length)) {
            const std::string code{static_cast<char>(point.value >> 8), static_cast<char>(point.value)};
            const std::string meant = found->meant == ' ' ? "space" : std::string(1, found->meant);
            return Slip{std::string(found->name) + " (U+" + toUpper(toHex(code)) + ")",
                        "Type an ordinary " + meant + " there."};
        }
        at += point.length;
    }
    return std::nullopt;
}

} // namespace

std::optional<Slip> slipIn(std::string_view text) {
    return findSlip(text, [](char, std::size_t, std::size_t) { return true; });
}

std::optional<Slip> slipAround(std::string_view text) {
    std::optional<Slip> slip = findSlip(text, [text](char meant, std::size_t at, std::size_t length) {
        if (meant == ' ') {
            return at == 0 || at + length == text.size();
        }
        return at == 0 && (meant == '"' || (meant == '-' && text.substr(length).starts_with(' ')));
    });
    if (slip) {
        slip->remedy += " If it is meant, put the value in straight quotes.";
    }
    return slip;
}

} // namespace nodgate::yaml
