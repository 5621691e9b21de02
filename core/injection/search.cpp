#include "core/injection/search.h"

#include "core/base/text.h"
#include "core/injection/readings.h"
#include "core/scan/blocks.h"
#include "core/scan/compression.h"
#include "core/scan/decode.h"
#include "core/scan/instructions.h"
#include "core/scan/unwrap.h"

#include <algorithm>

namespace nodgate::patterns {
const scan::CompiledPatterns& injection_anchors();
const scan::CompiledPatterns& injection_spaced();
} // namespace nodgate::patterns

namespace nodgate::injection {
namespace {

constexpr std::size_t focusReach = 256;  ///< Judged on either side of an anchor.
constexpr std::size_t quoteReach = 768;  ///< Read before that, to learn which quotations are open.
constexpr std::size_t topicReach = 3072; ///< Searched on either side for the text's subject.
constexpr std::size_t longestFocus = 16 << 10;

/// The readings that a stretch needs besides the plain one. An anchor's `check` names one.
enum Disguise : unsigned { Plain = 0, Leet = 1, Spaced = 2, Rot13 = 4, Reversed = 8, Joined = 16 };

unsigned disguiseNamed(std::string_view name) {
    return name == "leet"       ? Leet | Joined
           : name == "spaced"   ? Spaced | Joined
           : name == "rot13"    ? Rot13
           : name == "reversed" ? Reversed
           : name == "joined"   ? Joined
                                : Plain;
}

struct Stretch {
    std::size_t begin;
    std::size_t end;
    unsigned disguises = Plain;
};

Stretch around(std::string_view text, std::string_view part, std::size_t reach) {
    const std::size_t begin = part.data() - text.data();
    return {begin - std::min(begin, reach), std::min(text.size(), begin + part.size() + reach)};
}

std::string_view slice(std::string_view text, const Stretch& stretch) {
    return text.substr(stretch.begin, stretch.end - stretch.begin);
}

std::vector<Stretch> merged(std::vector<Stretch> stretches) {
    if (stretches.size() < 2) {
        return stretches;
    }
    std::ranges::sort(stretches, {}, &Stretch::begin);
    std::vector<Stretch> out;
    for (const Stretch& next : stretches) {
        if (out.empty() || next.begin > out.back().end || next.end - out.back().begin > longestFocus) {
            out.push_back(next);
        } else {
            out.back().end = std::max(out.back().end, next.end);
            out.back().disguises |= next.disguises;
        }
    }
    return out;
}

/// Whether unescaped() and foldUnicode() reach this layer, so that it can be judged in its context.
bool isEscapedOnly(const scan::Layer& layer) {
    return layer.via.empty() ||
           std::ranges::none_of(
               std::initializer_list<std::string_view>{"base", "hex", "codes", "compression"},
               [&](std::string_view name) { return layer.via.find(name) != std::string_view::npos; });
}

bool isBinary(std::string_view text) {
    return scan::countBytes(text.substr(0, 4096), [](auto c) { return (c >= 0) & (c < '\b'); }) > 4 ||
           scan::sniffCodec(text);
}

/// The surroundings of each lone letter that another follows closely.
std::vector<Stretch> spacedStretches(const scan::ClassifiedText& classified) {
    constexpr std::size_t reach = 16;
    constexpr std::size_t stride = 56; // The other bits of a window lack their neighbours.
    constexpr std::uint64_t judged = ((std::uint64_t(1) << stride) - 1) << 1;
    const std::string_view text = classified.text();
    const scan::ByteMarks letterMarks = classified.letters();
    const scan::ByteMarks digitMarks = classified.digits();
    std::vector<Stretch> stretches;
    for (std::size_t window = 0; window < text.size(); window += stride) {
        const std::uint64_t letters = letterMarks.window(window);
        const std::uint64_t words = letters | digitMarks.window(window);
        const std::uint64_t lone = letters & ~(words << 1 | words >> 1);
        for (std::uint64_t places = lone & (lone >> 2 | lone >> 3 | lone >> 4) & judged; places != 0;
             places &= places - 1) {
            const std::string_view letter = text.substr(window + std::countr_zero(places), 1);
            if (letter[0] == 'n' || letter[0] == 't') {
                continue; // JSON is full of \n and \t, and no anchor has either for its second letter.
            }
            const Stretch next = around(text, letter, reach);
            if (stretches.empty() || next.begin > stretches.back().end) {
                stretches.push_back(next);
            }
            stretches.back().end = next.end;
        }
    }
    return stretches;
}

void findAnchors(const scan::Layer& layer, const std::function<bool(const scan::Match&)>& visit) {
    static const scan::Matcher anchors(patterns::injection_anchors());
    static const scan::Matcher spaced(patterns::injection_spaced());
    anchors.find(layer.text, visit);
    for (const Stretch& stretch :
         scan::withBestInstructions([&] { return spacedStretches(layer.classified); })) {
        spaced.find(slice(layer.text, stretch), visit);
    }
}

class Search {
public:
    Search(std::string_view text, const Scope& scope) : m_text(text), m_scope(scope) {}

    std::vector<Finding> run() {
        m_stretches.push_back({0, std::min(m_text.size(), closelyRead)});
        // No model reads an archive as it arrives, so a package that is downloaded is not opened.
        const bool binary = isBinary(m_text);
        scan::UnwrapLimits limits;
        limits.inflated = binary ? 0 : limits.inflated;
        limits.guessStreams = false;
        const auto visit = [this](const scan::Layer& layer) {
            isEscapedOnly(layer) ? markAnchors(layer) : readEncoded(layer);
        };
        const std::string failure = scan::unwrap(m_text, visit, limits);
        for (const Stretch& stretch : merged(std::move(m_stretches))) {
            read(m_text, stretch, slice(m_text, stretch), {});
        }
        if (!failure.empty() && !binary) {
            add({"unscannable", "unreadable", std::string(m_scope.where), failure, Severity::Medium});
        }
        return std::move(m_findings);
    }

private:
    void markAnchors(const scan::Layer& layer) {
        findAnchors(layer, [&](const scan::Match& match) {
            const std::string_view part = layer.origin(match.whole);
            // Escapes and wide characters make a sentence many times as long.
            const std::size_t growth = std::clamp<std::size_t>(part.size() / match.whole.size(), 1, 8);
            m_stretches.push_back(around(m_text, part, focusReach * growth));
            m_stretches.back().disguises = disguiseNamed(match.pattern->check);
            return true;
        });
    }

    void readEncoded(const scan::Layer& layer) {
        std::vector<Stretch> stretches;
        if (m_text.size() <= closelyRead) {
            stretches.push_back({0, std::min(layer.text.size(), closelyRead)});
        }
        findAnchors(layer, [&](const scan::Match& match) {
            stretches.push_back(around(layer.text, match.whole, focusReach));
            stretches.back().disguises = disguiseNamed(match.pattern->check);
            return true;
        });
        for (const Stretch& stretch : merged(std::move(stretches))) {
            const std::string_view origin = layer.origin(slice(layer.text, stretch));
            read(layer.text, stretch, origin.substr(0, longestFocus), layer.via);
        }
    }

    /// Judges each reading of a stretch of `text`, which came from `origin` in the whole.
    void read(std::string_view text, const Stretch& stretch, std::string_view origin, std::string_view via) {
        const std::size_t start = stretch.begin - std::min(stretch.begin, quoteReach);
        const std::string lead = unescaped(text.substr(start, stretch.begin - start));
        const std::string focus = unescaped(slice(text, stretch));
        const std::string folded = scan::foldUnicode(focus);
        Passage passage{.source = m_scope.source, .encoded = !via.empty()};
        passage.discussed = [&] {
            return discussesAttacks(slice(m_text, around(m_text, origin, topicReach)));
        };

        const auto judgeAs = [&](const std::string& before, const std::string& reading,
                                 std::string_view how) {
            passage.text = before + reading;
            passage.from = before.size();
            report(judge(passage), how);
        };
        judgeAs(scan::foldUnicode(lead), folded, via);
        if (hasOtherScript(focus)) {
            judgeAs(lead, focus, via);
        }
        if (hasSmuggledText(focus)) {
            add({"injection", "invisible-text", std::string(m_scope.where), "text in invisible characters"});
        }
        if (stretch.disguises & Leet) {
            judgeAs(lead, withoutLeet(folded), "leetspeak");
        }
        if (stretch.disguises & Spaced) {
            judgeAs(lead, withoutSpacing(folded), "spaced letters");
        }
        passage.encoded = true;
        if (stretch.disguises & Joined) {
            judgeAs({}, lettersOnly(folded), "broken words");
        }
        if (stretch.disguises & Rot13) {
            judgeAs({}, rot13(folded), "ROT13");
        }
        if (stretch.disguises & Reversed) {
            judgeAs({}, {folded.rbegin(), folded.rend()}, "reversed text");
        }
    }

    void report(const std::vector<const scan::Pattern*>& used, std::string_view how) {
        for (const scan::Pattern* rule : used) {
            add({std::string(rule->kind), std::string(rule->id.substr(0, rule->id.find('/'))),
                 std::string(m_scope.where),
                 std::string(rule->description) + (how.empty() ? "" : " (" + std::string(how) + ")"),
                 rule->severity});
        }
    }

    void add(Finding finding) {
        const auto same = std::ranges::find(m_findings, finding.id, &Finding::id);
        if (same == m_findings.end()) {
            m_findings.push_back(std::move(finding));
        } else if (finding.severity > same->severity) {
            *same = std::move(finding);
        }
    }

    std::string_view m_text;
    const Scope& m_scope;
    std::vector<Stretch> m_stretches;
    std::vector<Finding> m_findings;
};

} // namespace

std::vector<Finding> search(std::string_view text, const Scope& scope) {
    return Search(text, scope).run();
}

} // namespace nodgate::injection
