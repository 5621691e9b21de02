#include "core/inspect/fields.h"

#include "core/base/text.h"
#include "core/inspect/rewriting.h"
#include "core/inspect/shape.h"
#include "core/scan/alphabet.h"
#include "core/scan/decode.h"

#include <algorithm>
#include <span>

namespace nodgate::inspect {
namespace {

constexpr std::size_t keptEnd = 256;
constexpr std::size_t mostPieces = 64;
/// So few pieces are tried in every order of two, and fewer still in every order of three.
constexpr std::size_t mostPaired = 10;
constexpr std::size_t mostTripled = 4;

constexpr scan::ByteTable<bool> inPiece([](char c) { return scan::isBase64(c) || c == '.'; });

/// Headers whose values clients choose from a few words.
bool isRoutineHeader(std::string_view name) {
    constexpr std::string_view routine[] = {
        "host",           "accept",       "accept-encoding",  "connection",
        "content-length", "content-type", "content-encoding", "transfer-encoding"};
    return std::ranges::any_of(routine,
                               [&](std::string_view known) { return equalsIgnoringCase(name, known); });
}

void addPairs(std::vector<Field>& fields, std::string_view text, char separator) {
    forEachPair(text, separator, [&](std::string_view name, std::string_view value) {
        if (fields.size() < maxFields) {
            addField(fields, trimmed(name), scan::decodePercent(value));
        }
    });
}

void addParts(std::vector<Field>& fields, std::string_view text, char separator, const std::string& name) {
    std::size_t count = 0;
    scan::forEachRun(
        text, [&](char c) { return c != separator; },
        [&](std::string_view part) {
            addField(fields, name + std::to_string(count++), scan::decodePercent(part));
        });
}

void addJsonFields(std::vector<Field>& fields, std::string_view text) {
    std::string_view name;
    forEachJsonString(text, [&](std::string_view string) {
        const std::size_t end = std::min(text.size(), scan::offsetIn(text, string) + string.size() + 1);
        if (text.substr(scan::runEnd(text, end, [](char c) { return c <= ' '; })).starts_with(':')) {
            name = string;
        } else if (!string.empty()) {
            addField(fields, name, string);
            fields.back().value = scan::decodeBackslashes(fields.back().value);
        }
        return fields.size() < maxFields;
    });
}

bool isLikelyPiece(std::string_view word, bool wholeValue) {
    if (wholeValue && word.size() >= 3 && word.size() <= 16 &&
        (word.ends_with('_') || word.ends_with('-') || word == "AKIA" || word == "ASIA" || word == "AIza")) {
        return true; // A prefix by itself.
    }
    const std::size_t prefixEnd = word.substr(0, 14).find_last_of("_-");
    if (word.size() >= (wholeValue ? 4 : 8) && prefixEnd != std::string_view::npos &&
        !isWordy(word.substr(prefixEnd)) && std::ranges::any_of(word.substr(prefixEnd), scan::isUpper)) {
        return true; // A prefix and a little more.
    }
    const bool number = word.size() < 8 && std::ranges::none_of(word, scan::isLetter);
    return word.size() >= (wholeValue ? 4 : 8) && !number &&
           !isWordy(
               word.substr(word.size() - std::min(word.size(), std::max<std::size_t>(8, word.size() / 2))));
}

void appendJoined(std::string& out, std::span<const std::string_view> values) {
    if (values.size() > 1) {
        for (const std::string_view value : values) {
            out.append(value) += joint;
        }
        out.back() = barrier;
    }
}

void appendOrders(std::string& out, std::vector<std::string_view> pieces) {
    appendJoined(out, pieces);
    if (pieces.size() <= mostTripled) {
        std::ranges::sort(pieces);
        do {
            appendJoined(out, pieces);
        } while (std::ranges::next_permutation(pieces).found);
        return;
    }
    std::ranges::reverse(pieces);
    appendJoined(out, pieces);
    for (std::size_t first = 0; pieces.size() <= mostPaired && first < pieces.size(); ++first) {
        for (std::size_t second = 0; second < pieces.size(); ++second) {
            if (first != second) {
                appendJoined(out, std::array{pieces[first], pieces[second]});
            }
        }
    }
}

} // namespace

void addField(std::vector<Field>& fields, std::string_view name, std::string_view value) {
    if (value.empty()) {
        return;
    }
    fields.push_back({std::string(name.substr(0, 64)), std::string(value.substr(0, 2 * keptEnd))});
    if (value.size() > 2 * keptEnd) {
        fields.back().value.replace(keptEnd, keptEnd,
                                    barrier + std::string(value.substr(value.size() - keptEnd)));
    }
}

void addHeadFields(std::vector<Field>& fields, const HttpRequest& request) {
    const std::string_view path = request.url.path();
    addParts(fields, subdomainOf(request.url.endpoint.host), '.', "label ");
    addParts(fields, path.substr(0, maxFields), '/', "segment ");
    if (path.size() < request.url.target.size()) {
        addPairs(fields, std::string_view(request.url.target).substr(path.size() + 1), '&');
    }
    for (const Header& header : request.headers) {
        if (equalsIgnoringCase(header.name, "cookie")) {
            addPairs(fields, header.value, ';');
        } else if (!isRoutineHeader(header.name)) {
            addField(fields, header.name, withoutOwnPlaceholders(trimmed(header.value)));
        }
    }
}

void addTextFields(std::vector<Field>& fields, std::string_view text) {
    const std::string_view start = text.substr(0, keptEnd);
    const std::string_view unpadded =
        text.substr(0, scan::runStart(text, text.size(), [](char c) { return c == '='; }));
    if (looksLikeJson(text)) {
        addJsonFields(fields, text);
    } else if (unpadded.substr(0, keptEnd).find('=') != std::string_view::npos &&
               trimmed(start).find_first_of(" \n") == std::string_view::npos) {
        addPairs(fields, trimmed(text), '&');
    } else {
        addField(fields, {}, trimmed(text));
    }
}

std::vector<std::string_view> likelyPieces(const std::vector<Field>& fields) {
    std::vector<std::string_view> pieces;
    for (const Field& field : fields) {
        scan::forEachRun(field.value, inPiece, [&](std::string_view word) {
            if (isLikelyPiece(word, word.size() == field.value.size()) &&
                std::ranges::count(pieces, word) == 0) {
                pieces.push_back(word);
            }
        });
        if (pieces.size() >= mostPieces) {
            break;
        }
    }
    return pieces;
}

std::string joinings(const std::vector<Field>& fields) {
    std::string out;
    std::vector<std::string_view> values;
    std::vector<std::string_view> digits;
    for (const Field& field : fields) {
        values.emplace_back(field.value);
        if (field.value.size() % 4 == 0 && std::ranges::all_of(field.value, scan::isDigit)) {
            digits.emplace_back(field.value);
        }
    }
    appendJoined(out, values);
    appendJoined(out, digits);
    appendOrders(out, likelyPieces(fields));
    return out;
}

void forEachPair(std::string_view text, char separator,
                 const std::function<void(std::string_view, std::string_view)>& visit) {
    scan::forEachRun(
        text, [&](char c) { return c != separator; },
        [&](std::string_view pair) {
            const std::size_t equals = pair.find('=');
            if (equals == std::string_view::npos ||
                pair.find_first_not_of('=', equals) == std::string_view::npos) {
                visit({}, pair);
            } else {
                visit(pair.substr(0, equals), pair.substr(equals + 1));
            }
        });
}

void forEachJsonString(std::string_view text, const std::function<bool(std::string_view)>& visit) {
    for (std::size_t open = text.find('"'); open != std::string_view::npos;) {
        std::size_t close = open;
        do {
            close = std::min(text.find('"', close + 1), text.size());
        } while (close < text.size() &&
                 (close - scan::runStart(text, close, [](char c) { return c == '\\'; })) % 2 == 1);
        if (!visit(text.substr(open + 1, close - open - 1))) {
            return;
        }
        open = text.find('"', close + 1);
    }
}

bool looksLikeJson(std::string_view text) {
    text = trimmed(text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text);
    return text.starts_with('{') || text.starts_with('[') || text.starts_with('"');
}

std::string_view subdomainOf(std::string_view host) {
    for (int label = 0; label < 2; ++label) {
        const std::size_t dot = host.rfind('.');
        host = host.substr(0, dot == std::string_view::npos ? 0 : dot);
    }
    return host;
}

} // namespace nodgate::inspect
