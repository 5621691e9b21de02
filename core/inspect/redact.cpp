#include "core/inspect/redact.h"

#include "core/base/text.h"
#include "core/inspect/body.h"
#include "core/inspect/head.h"
#include "core/inspect/search.h"
#include "core/scan/alphabet.h"

#include <algorithm>

namespace nodgate::inspect {
namespace {

/// Taking one secret out can bring the ends of another together.
constexpr int mostRounds = 6;

struct Cut {
    std::size_t start;
    std::size_t end;
    std::string marker;
};

std::vector<Cut> merged(std::vector<Cut> cuts) {
    std::ranges::stable_sort(cuts, {}, &Cut::start);
    std::vector<Cut> apart;
    for (Cut& cut : cuts) {
        if (!apart.empty() && cut.start < apart.back().end) {
            apart.back().end = std::max(apart.back().end, cut.end);
        } else {
            apart.push_back(std::move(cut));
        }
    }
    return apart;
}

/// Narrows cuts to what JSON can lose and stay JSON: whole characters of strings, and whole numbers.
class JsonCutter {
public:
    explicit JsonCutter(std::string_view text) : m_text(text) {}

    std::vector<Cut> narrowed(const std::vector<Cut>& cuts) {
        std::size_t next = 0;
        for (std::size_t at = 0; at < m_text.size() && next < cuts.size();) {
            const std::size_t end = unitEnd(at);
            const bool number = !m_inString && beginsNumber(m_text[at]);
            if (m_text[at] == '"') {
                m_inString = !m_inString;
            } else if (end > cuts[next].start && (m_inString || number)) {
                take(at, end, number ? '"' + cuts[next].marker + '"' : cuts[next].marker);
            }
            for (at = end; next < cuts.size() && cuts[next].end <= at;) {
                ++next;
            }
        }
        return std::move(m_cuts);
    }

private:
    static bool beginsNumber(char c) { return scan::isDigit(c) || c == '-'; }

    std::size_t unitEnd(std::size_t at) const {
        if (!m_inString) {
            const auto inNumber = [](char c) {
                return beginsNumber(c) || c == '.' || c == '+' || (c | 0x20) == 'e';
            };
            return beginsNumber(m_text[at]) ? scan::runEnd(m_text, at, inNumber) : at + 1;
        }
        const std::string_view rest = m_text.substr(at);
        if (rest.starts_with("\\u") && rest.size() >= 6) {
            const bool pair =
                (rest[2] | 0x20) == 'd' && scan::hexValue(rest[3]) >> 2 == 2 && rest.substr(6, 2) == "\\u";
            return std::min(m_text.size(), at + (pair ? 12 : 6));
        }
        return std::min(m_text.size(), at + (rest[0] == '\\'         ? 2
                                             : (rest[0] & 0x80) == 0 ? 1
                                                                     : decodeUtf8(rest).length));
    }

    void take(std::size_t start, std::size_t end, const std::string& marker) {
        if (!m_cuts.empty() && m_cuts.back().end == start) {
            m_cuts.back().end = end;
        } else {
            m_cuts.push_back({start, end, marker});
        }
    }

    std::string_view m_text;
    bool m_inString = false;
    std::vector<Cut> m_cuts;
};

/// Where this errs, strings are still cut, and what is left outside them is reported.
bool isJsonText(std::string_view text) {
    const std::string_view inner = trimmed(text);
    return looksLikeJson(inner) && (inner.ends_with('}') || inner.ends_with(']') || inner.ends_with('"'));
}

std::string withCuts(std::string_view text, const std::vector<Cut>& cuts) {
    std::string out;
    std::size_t done = 0;
    for (const Cut& cut : cuts) {
        out.append(text.substr(done, cut.start - done)).append(cut.marker);
        done = cut.end;
    }
    return out += text.substr(done);
}

/// The hits to cut out in this round. A rewritten one has a wide span and often repeats a plain one,
/// so it waits until the plain ones are gone. What lies in a compressed stream cannot be cut out of it.
std::vector<Hit> cuttable(std::vector<Hit> hits) {
    std::erase_if(hits, [](const Hit& hit) {
        return hit.span.empty() || hit.span.find('\0') != std::string_view::npos;
    });
    if (!std::ranges::all_of(hits, &Hit::rewritten)) {
        std::erase_if(hits, [](const Hit& hit) { return hit.rewritten; });
    }
    return hits;
}

} // namespace

Redaction redactText(std::string& text, std::string_view where, const Known* known) {
    Redaction result;
    std::vector<Hit> hits = search(text, known);
    for (int round = 0; round < mostRounds; ++round) {
        std::vector<Cut> cuts;
        for (Hit& hit : cuttable(hits)) {
            const std::size_t start = scan::offsetIn(text, hit.span);
            cuts.push_back({start, start + hit.span.size(), "[redacted:" + hit.finding.id + "]"});
            report(result.redacted, std::move(hit.finding), where);
        }
        if (cuts.empty()) {
            break;
        }
        cuts = merged(std::move(cuts));
        text = withCuts(text, isJsonText(text) ? JsonCutter(text).narrowed(cuts) : cuts);
        hits = search(text, known);
    }
    for (Hit& hit : hits) {
        report(result.remaining, std::move(hit.finding), where);
    }
    return result;
}

Redaction redact(HttpRequest& request, const Known* known) {
    const Body body(request.headers, request.body);
    Redaction result;
    if (body.problem().empty()) {
        std::string text(body.text());
        result = redactText(text, "body", known);
        if (result.changed()) {
            for (Header& header : request.headers) {
                if (equalsIgnoringCase(header.name, "content-length")) {
                    header.value = std::to_string(text.size());
                }
            }
            std::erase_if(request.headers, [](const Header& header) {
                return equalsIgnoringCase(header.name, "content-encoding");
            });
            request.body = std::move(text);
        } else if (body.decoded()) {
            for (Hit& hit : searchAsSent(request.body, known)) {
                report(result.remaining, std::move(hit.finding), "body");
            }
        }
    } else {
        result.remaining.push_back(unscannable("body", body.problem()));
    }
    HttpRequest head{request.method, request.url, request.headers, {}};
    std::erase_if(head.headers, [](const Header& header) { return isLoginHeader(header.name); });
    scanHead(head, known, result.remaining);
    return result;
}

} // namespace nodgate::inspect
