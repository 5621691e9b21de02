#include "core/inspect/search.h"

#include "core/base/text.h"
#include "core/inspect/checks.h"
#include "core/inspect/checksums.h"
#include "core/inspect/regions.h"
#include "core/inspect/rewriting.h"
#include "core/scan/alphabet.h"
#include "core/scan/blocks.h"
#include "core/scan/unwrap.h"

#include <algorithm>

namespace nodgate::inspect {
namespace {

/// Base64 of the shortest known value.
constexpr std::size_t shortestEncodedKnown = 11;
constexpr std::size_t shortestSecret = 8;

scan::Layer topLayer(const scan::ClassifiedText& classified) {
    return {classified.text(), {}, [](std::string_view part) { return part; }, classified};
}

/// A long text has left the nearest caches by the time its regions are read.
void prefetch(std::string_view region) {
    for (std::size_t line = 0; line < 6; ++line) {
        __builtin_prefetch(region.data() + std::min(64 * line, region.size()));
    }
}

scan::Matcher::Which slowOnlyIf(bool needed) {
    return needed ? scan::Matcher::Which::All : scan::Matcher::Which::Quick;
}

bool mayHoldSlowMatch(std::string_view text) {
    return text.find('.') != std::string_view::npos && holdsLongWordAndDot(scan::ClassifiedText(text));
}

// Callbacks are passed on with std::cref(), which spares std::function an allocation.
class Searcher {
public:
    explicit Searcher(const Known* known) : m_known(known) {}

    void searchText(std::string_view text) {
        const scan::UnwrapLimits limits{.inflated = maxScanBytes,
                                        .shortestToken =
                                            text.size() <= thoroughEnd ? shortestEncodedKnown : 16};
        const auto visit = [&](const scan::Layer& layer) {
            searchAsItStands(layer, false);
            searchRewritings(layer);
        };
        if (const std::string problem = scan::unwrap(text, visit, limits); !problem.empty()) {
            m_hits.push_back({unscannable({}, problem)});
        }
    }

    void searchAsSent(std::string_view text) {
        searchAsItStands(topLayer(scan::ClassifiedText(text)), false);
    }

    void searchJoined(std::string_view text) {
        const scan::ClassifiedText classified(text);
        const scan::Layer layer = topLayer(classified);
        searchRewritten(layer, text, Rewrite::NoJoints, true);
        searchSeedPhrases(layer, true);
    }

    std::vector<Hit> takeHits() {
        if (m_hits.size() >= maxHits) {
            m_hits.push_back({unscannable({}, "it holds too many secrets to list")});
        }
        return std::move(m_hits);
    }

private:
    void add(Finding finding, const scan::Layer& layer, std::string_view part, bool rewritten) {
        if (m_hits.size() >= maxHits) {
            return;
        }
        if (!layer.via.empty() || rewritten) {
            finding.detail.append(", behind ").append(layer.via);
            finding.detail.append(!rewritten ? "" : layer.via.empty() ? "rearranging" : " and rearranging");
        }
        m_hits.push_back({std::move(finding), layer.origin(part), rewritten});
    }

    static Finding findingOf(const scan::Pattern& pattern) {
        return {std::string(pattern.kind),
                std::string(pattern.id),
                {},
                std::string(pattern.description),
                pattern.severity};
    }

    static Finding findingOf(const Known::Value& value) {
        return {value.canary ? "canary" : "secret",
                value.canary ? "canary" : "known-secret",
                {},
                (value.canary ? "the canary " : "the value of ") + value.name,
                Severity::Critical};
    }

    void searchSeedPhrases(const scan::Layer& layer, bool rewritten) {
        const auto found = [&](std::string_view phrase) {
            add({"sensitive", "seed-phrase", {}, "a wallet's seed phrase", Severity::Critical}, layer, phrase,
                rewritten);
        };
        findSeedPhrases(layer.classified, std::cref(found));
    }

    void searchAsItStands(const scan::Layer& layer, bool rewritten) {
        if (m_known) {
            const auto found = [&](const Known::Value& value, std::string_view part) {
                add(findingOf(value), layer, part, rewritten);
            };
            m_known->find(layer.text, std::cref(found));
        }
        const auto confirm = [&](const scan::Match& match) {
            if (const std::string_view secret = confirmed(match, layer.text); !secret.empty()) {
                add(findingOf(*match.pattern), layer, secret, rewritten);
            }
            return m_hits.size() < maxHits;
        };
        secretMatcher().find(layer.text, std::cref(confirm),
                             slowOnlyIf(holdsLongWordAndDot(layer.classified)));
        for (const std::string_view region : accountRegions(layer.classified)) {
            accountMatcher().find(region, std::cref(confirm));
        }
        searchSeedPhrases(layer, rewritten);
    }

    void searchRewritings(const scan::Layer& layer) {
        const std::string_view text = layer.text;
        if (text.size() <= 2 * thoroughEnd) {
            searchThoroughly(layer, text);
            return;
        }
        const std::vector<std::string_view> regions = tokenRegions(layer.classified);
        for (std::size_t index = 0; index < regions.size(); ++index) {
            prefetch(regions[std::min(index + 1, regions.size() - 1)]);
            searchRewritten(layer, regions[index], Rewrite::NoPunctuation, false);
        }
        if (layer.via.empty() || layer.via == "compression") {
            searchThoroughly(layer, text.substr(0, thoroughEnd));
            searchThoroughly(layer, text.substr(text.size() - thoroughEnd));
        }
    }

    void searchThoroughly(const scan::Layer& layer, std::string_view part) {
        // Encoded text in pieces is looked for near the top only: below it, the work would multiply.
        const bool decode = layer.via.find(',') == std::string_view::npos;
        searchRewritten(layer, part, Rewrite::NoSpaces, decode);
        searchRewritten(layer, part, Rewrite::NoPunctuation, false);
        if (scan::holdsByte(part, [](auto c) { return (c == '-') | (c == '_'); })) {
            searchRewritten(layer, part, Rewrite::NoDashes, false);
        }
        searchRewritten(layer, part, Rewrite::OnlyAlnum, decode);
        for (const Rewrite rewrite : {Rewrite::UpperCase, Rewrite::Rot13, Rewrite::Reversed}) {
            searchRewritten(layer, part, rewrite, false);
        }
    }

    /// The secret that `match` is in `text`, or nothing for a false alarm.
    static std::string_view confirmedIn(const Rewriting& rewriting, Rewrite rewrite, const scan::Match& match,
                                        std::string_view text) {
        std::string_view origin = rewriting.origin(match.whole);
        if (match.pattern->check == "iban" || match.pattern->check == "card") {
            const std::string_view number = confirmed(match, rewriting.text());
            return origin == match.whole || number.empty() ? std::string_view() : rewriting.origin(number);
        }
        if ((rewrite == Rewrite::UpperCase && !match.whole.starts_with("AKIA")) ||
            (rewrite > Rewrite::UpperCase && match.pattern->check == "weak")) {
            return {};
        }
        if (rewrite == Rewrite::Reversed) {
            const std::size_t start = scan::runStart(text, scan::offsetIn(text, origin), [](char c) {
                return scan::isAlnum(c) || c == '_' || c == '-';
            });
            origin = {text.data() + start, origin.data() + origin.size()};
        }
        return confirmedRewritten(match, origin, text) ? withLaterPieces(origin, text) : std::string_view();
    }

    void searchRewritten(const scan::Layer& layer, std::string_view source, Rewrite rewrite, bool decode) {
        const Rewriting rewriting(source, rewrite);
        if (rewriting.text().size() < shortestSecret || rewriting.text() == source) {
            return;
        }
        if (m_known && rewrite != Rewrite::UpperCase) {
            const auto found = [&](const Known::Value& value, std::string_view part) {
                // A short value may be words, and prose may hold the same words apart.
                if (rewriting.origin(part) != part && (part.size() >= 12 || rewrite == Rewrite::NoJoints)) {
                    add(findingOf(value), layer, rewriting.origin(part), true);
                }
            };
            m_known->find(rewriting.text(), std::cref(found));
        }
        const auto confirm = [&](const scan::Match& match) {
            if (const std::string_view secret = confirmedIn(rewriting, rewrite, match, layer.text);
                !secret.empty()) {
                add(findingOf(*match.pattern), layer, secret, true);
            }
            return m_hits.size() < maxHits;
        };
        secretMatcher().find(rewriting.text(), std::cref(confirm),
                             slowOnlyIf(mayHoldSlowMatch(rewriting.text())));
        if (rewrite == Rewrite::NoJoints || rewrite == Rewrite::UpperCase) {
            accountMatcher().find(rewriting.text(), std::cref(confirm));
        }
        if (decode) {
            searchDecodings(layer, rewriting);
        }
    }

    void searchDecodings(const scan::Layer& outer, const Rewriting& rewriting) {
        const auto visit = [&](const scan::Layer& inner) {
            const auto origin = [&](std::string_view part) {
                return outer.origin(rewriting.origin(inner.origin(part)));
            };
            if (!inner.via.empty() &&
                replaced(inner.via, "escapes", "").find_first_not_of(", ") != std::string::npos) {
                searchAsItStands({inner.text, inner.via, std::cref(origin), inner.classified}, true);
            }
        };
        // This is a guess at what was meant; what cannot be read in it says nothing of the text.
        std::ignore = scan::unwrap(rewriting.text(), std::cref(visit),
                                   {.depth = 4, .inflated = 1 << 20, .guessStreams = false});
    }

    const Known* m_known;
    std::vector<Hit> m_hits;
};

} // namespace

std::vector<Hit> search(std::string_view text, const Known* known) {
    if (text.size() > maxScanBytes) {
        return {{unscannable({}, "it is larger than " + std::to_string(maxScanBytes >> 20) + " MiB")}};
    }
    Searcher searcher(known);
    if (text.size() >= shortestSecret) {
        searcher.searchText(text);
    }
    return searcher.takeHits();
}

std::vector<Hit> searchAsSent(std::string_view text, const Known* known) {
    Searcher searcher(known);
    searcher.searchAsSent(text);
    return searcher.takeHits();
}

std::vector<Hit> searchJoined(std::string_view text, const Known* known) {
    Searcher searcher(known);
    searcher.searchJoined(text);
    return searcher.takeHits();
}

Finding unscannable(std::string_view where, const std::string& why) {
    return {"unscannable", "unscannable", std::string(where), "it cannot be scanned: " + why, Severity::High};
}

void report(std::vector<Finding>& findings, Finding finding, std::string_view where) {
    finding.where = where;
    const auto gist = [](const Finding& of) {
        return std::string_view(of.detail).substr(0, of.detail.find(','));
    };
    if (std::ranges::any_of(findings, [&](const Finding& other) {
            return other.id == finding.id && other.where == where && gist(other) == gist(finding);
        })) {
        return;
    }
    if (findings.size() < maxFindings) {
        findings.push_back(std::move(finding));
        return;
    }
    // A flood of one kind must not push out the only finding of another, which policy may treat apart.
    const auto countOf = [&](const std::string& kind) {
        return std::ranges::count(findings, kind, &Finding::kind);
    };
    if (countOf(finding.kind) == 0) {
        *std::ranges::find_if(findings, [&](const Finding& other) { return countOf(other.kind) > 1; }) =
            std::move(finding);
    }
}

void reportSplit(std::vector<Finding>& findings, Finding finding, std::string_view where) {
    if (std::ranges::count(findings, finding.id, &Finding::id) == 0) {
        report(findings, std::move(finding), where);
    }
}

} // namespace nodgate::inspect
