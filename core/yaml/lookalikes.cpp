#include "core/base/lookalikes.h"
#include "core/base/text.h"
#include "core/yaml/value.h"

// YAML takes a lookalike for a letter, so that a rule would be read with no error and never fire.
namespace nodgate::yaml {
namespace {

/// The first lookalike in `text` for which `counts(meant, offset, length)` holds.
std::optional<Slip> findSlip(std::string_view text, const auto& counts) {
    for (std::size_t at = 0; at < text.size();) {
        const CodePoint point = decodeUtf8(text.substr(at));
        const Lookalike* const found = lookalikeOf(point.value);
        if (found != nullptr && counts(found->meant, at, point.length)) {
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
