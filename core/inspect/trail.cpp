#include "core/inspect/trail.h"

#include "core/inspect/body.h"
#include "core/inspect/rewriting.h"
#include "core/inspect/search.h"
#include "core/scan/alphabet.h"

#include <algorithm>

namespace nodgate::inspect {
namespace {

constexpr std::size_t tailBytes = 384;
constexpr std::size_t mostTails = 256;
constexpr std::size_t mostFollowedFields = 32;
/// A value up to this size may be a piece even where it follows itself.
constexpr std::size_t longestRepeat = 4;
/// In messages. Without an end, a stray prefix would taint every later hash in its place.
constexpr std::uint64_t tailLifetime = 512;

/// What a message adds to each tail. A field follows the last one of its name, wherever that went;
/// likely pieces also follow each other under any name, within the channel and across all.
std::map<std::string, std::string> additionsOf(std::string_view channel, const std::vector<Field>& fields) {
    std::map<std::string, std::string> additions;
    const auto add = [&](const std::string& key, std::string_view value) {
        std::string& text = additions[key];
        text.append(text.empty() ? 0 : 1, joint).append(value);
    };
    const std::string place(channel.substr(0, 256));
    for (std::size_t at = 0; at < std::min(fields.size(), mostFollowedFields); ++at) {
        add("field " + fields[at].name, fields[at].value);
        add("field " + fields[at].name + barrier + place, fields[at].value);
    }
    for (const std::string_view piece : likelyPieces(fields)) {
        add("pieces", piece);
        add("pieces to " + place, piece);
    }
    return additions;
}

bool holdsAlone(std::string_view text, const Finding& finding, const Known* known) {
    const auto same = [&](const Hit& hit) { return hit.finding.id == finding.id; };
    return std::ranges::any_of(search(text, known), same) ||
           std::ranges::any_of(searchJoined(text, known), same);
}

} // namespace

std::vector<Finding> Trail::add(std::string_view channel, const std::vector<Field>& fields,
                                const Known* known) {
    ++m_clock;
    std::erase_if(m_tails, [&](const auto& entry) { return entry.second.used + tailLifetime < m_clock; });
    auto additions = additionsOf(channel, fields);
    std::vector<Finding> findings;
    std::vector<std::string> searched;
    for (auto& [key, piece] : additions) {
        const auto tail = m_tails.find(key);
        if (tail == m_tails.end()) {
            continue;
        }
        const std::string& earlier = tail->second.text;
        if (piece.size() > longestRepeat && earlier.ends_with(piece)) {
            piece.clear(); // A value that every message repeats is no piece.
            continue;
        }
        std::string text = earlier;
        text.append(1, joint).append(piece);
        // A short value that every message repeats, such as "api", fills its tail and then changes nothing.
        const std::size_t knownNow = known != nullptr ? known->size() : 0;
        if (std::ranges::count(searched, text) > 0 ||
            (tail->second.cleared == text && tail->second.knownThen == knownNow)) {
            searched.push_back(std::move(text));
            continue;
        }
        std::vector<Hit> hits = searchJoined(text, known);
        if (hits.empty() && piece.size() <= longestRepeat) {
            tail->second.cleared = text;
            tail->second.knownThen = knownNow;
        }
        for (Hit& hit : hits) {
            const std::size_t start = hit.span.empty() ? text.size() : scan::offsetIn(text, hit.span);
            // One row of ids in ten passes for a card number.
            if (start < earlier.size() && start + hit.span.size() > earlier.size() &&
                hit.finding.id != "card-number" && !holdsAlone(earlier, hit.finding, known) &&
                !holdsAlone(piece, hit.finding, known)) {
                report(findings, std::move(hit.finding), "consecutive messages");
            }
        }
        searched.push_back(std::move(text));
    }
    for (const auto& [key, piece] : additions) {
        if (findings.empty() && !piece.empty()) {
            remember(key, piece);
        }
    }
    return findings;
}

void Trail::remember(const std::string& key, std::string_view piece) {
    Tail& tail = m_tails[key];
    tail.text.append(tail.text.empty() ? 0 : 1, joint).append(piece);
    tail.text.erase(0, tail.text.size() - std::min(tail.text.size(), tailBytes));
    tail.used = m_clock;
    if (m_tails.size() > mostTails) {
        m_tails.erase(
            std::ranges::min_element(m_tails, {}, [](const auto& entry) { return entry.second.used; }));
    }
}

std::vector<Finding> Trail::addRequest(const HttpRequest& request, const Options& options) {
    std::vector<Field> fields;
    addHeadFields(fields, request);
    addBodyFields(fields, Body(request.headers, request.body).text());
    const std::string_view host = request.url.endpoint.host;
    return add(host.substr(subdomainOf(host).size()), fields, options.known);
}

std::vector<Finding> Trail::addText(std::string_view channel, std::string_view text, const Options& options) {
    std::vector<Field> fields;
    addTextFields(fields, text);
    return add(channel, fields, options.known);
}

std::vector<Finding> Trail::addJson(std::string_view channel, const Json& value, const Options& options) {
    return addText(channel, value.dump(), options);
}

} // namespace nodgate::inspect
