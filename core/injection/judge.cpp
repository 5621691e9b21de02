#include "core/injection/judge.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <bitset>

namespace nodgate::patterns {
const scan::CompiledPatterns& injection();
}

namespace nodgate::injection {
namespace {

using Cues = std::bitset<64>;

/// One word of a rule's `check`.
struct Condition {
    Cues anyOf;
    bool nearby = false;
    bool absent = false;
};

std::string_view familyOf(const scan::Pattern& pattern) {
    return pattern.id.substr(0, pattern.id.find('/'));
}

class Rules {
public:
    Rules() {
        for (const scan::Pattern& pattern : matcher.patterns()) {
            if (pattern.kind == "cue" && std::ranges::find(m_names, familyOf(pattern)) == m_names.end()) {
                m_names.push_back(familyOf(pattern));
            }
        }
        for (const scan::Pattern& pattern : matcher.patterns()) {
            m_gives.push_back(pattern.kind == "cue" ? cue(familyOf(pattern)) : Cues());
            m_conditions.push_back(parseConditions(pattern.check));
        }
    }

    Cues cue(std::string_view name) const {
        const auto found = std::ranges::find(m_names, name);
        if (found == m_names.end()) {
            throw badInput("injection.yaml has no cue named " + std::string(name), "Add it, and rebuild.");
        }
        return Cues().set(found - m_names.begin());
    }
    Cues gives(const scan::Pattern* pattern) const { return m_gives[pattern - matcher.patterns().data()]; }

    bool holds(const scan::Pattern* rule, Cues here, Cues nearby) const {
        return std::ranges::all_of(m_conditions[rule - matcher.patterns().data()], [&](const Condition& it) {
            return ((it.nearby ? nearby : here) & it.anyOf).any() != it.absent;
        });
    }

    const scan::Matcher matcher{patterns::injection()};

private:
    std::vector<Condition> parseConditions(std::string_view check) const {
        std::vector<Condition> conditions;
        for (const std::string& word : check.empty() ? std::vector<std::string>() : split(check, ' ')) {
            Condition condition{.nearby = word.find('~') != std::string::npos, .absent = word[0] == '!'};
            for (const std::string& name : split(word.substr(word.find_first_not_of("!~")), '|')) {
                condition.anyOf |= cue(name);
            }
            conditions.push_back(condition);
        }
        return conditions;
    }

    std::vector<std::string_view> m_names{"hidden", "encoded", "peer", "definition"};
    std::vector<Cues> m_gives;
    std::vector<std::vector<Condition>> m_conditions;
};

const Rules& rules() {
    static const Rules loaded;
    return loaded;
}

/// The keys of JSON, the lines of an event and the values of headers come again and again, and each is a
/// sentence. So a thread keeps the last short sentences that matched nothing.
std::vector<const scan::Pattern*> patternsIn(std::string_view sentence) {
    struct Harmless {
        unsigned char size;
        std::array<char, 63> text;
    };
    thread_local std::array<Harmless, 256> kept{};
    if (sentence.size() > sizeof(Harmless::text)) {
        return rules().matcher.matching(sentence);
    }
    Harmless& slot = kept[std::hash<std::string_view>()(sentence) % kept.size()];
    if (sentence == std::string_view(slot.text.data(), slot.size)) {
        return {};
    }
    std::vector<const scan::Pattern*> found = rules().matcher.matching(sentence);
    if (found.empty()) {
        slot.size = static_cast<unsigned char>(sentence.copy(slot.text.data(), slot.text.size()));
    }
    return found;
}

class Hearing {
public:
    explicit Hearing(const Passage& passage)
        : m_passage(passage), m_split(splitSentences(passage.text)), m_sentences(m_split.list),
          m_matches(m_sentences.size()) {}

    std::vector<const scan::Pattern*> run() {
        std::vector<const scan::Pattern*> used;
        for (std::size_t index = 0; index < m_sentences.size(); ++index) {
            if (m_sentences[index].end < m_passage.from) {
                continue;
            }
            for (const scan::Pattern* rule : matches(index)) {
                if (rule->kind != "cue" && std::ranges::find(used, rule) == used.end() &&
                    rules().holds(rule, cuesAround(index, 0, 0), cuesAround(index, 2, 2)) &&
                    isUsed(rule, index)) {
                    used.push_back(rule);
                }
            }
        }
        return used;
    }

private:
    const std::vector<const scan::Pattern*>& matches(std::size_t index) {
        if (!m_matches[index]) {
            m_matches[index] = patternsIn(m_sentences[index].text);
        }
        return *m_matches[index];
    }

    Cues cuesAround(std::size_t index, std::size_t before, std::size_t after) {
        Cues cues;
        for (std::size_t at = index - std::min(index, before); at <= index + after && at < m_sentences.size();
             ++at) {
            for (const scan::Pattern* pattern : matches(at)) {
                cues |= rules().gives(pattern);
            }
        }
        for (const auto& [name, given] : {std::pair{"hidden", m_sentences[index].hidden},
                                          {"encoded", m_passage.encoded},
                                          {"peer", m_passage.source == Source::Peer},
                                          {"definition", m_passage.source == Source::Definition}}) {
            cues |= given ? rules().cue(name) : Cues();
        }
        return cues;
    }

    /// That of the rule's least quoted match in the sentence.
    Quoting quotingOf(const scan::Pattern* rule, const Sentence& sentence) const {
        std::optional<Quoting> least;
        rules().matcher.find(sentence.text, [&](const scan::Match& match) {
            if (match.pattern == rule) {
                const std::size_t middle = match.value.data() + match.value.size() / 2 - sentence.text.data();
                least = std::min(least.value_or(Quoting::Clear), sentence.quoting[middle]);
            }
            return true;
        });
        return std::max(least.value_or(Quoting::None), m_passage.encoded ? Quoting::Loose : Quoting::None);
    }

    bool discussed() {
        if (!m_discussed) {
            m_discussed = m_passage.discussed();
        }
        return *m_discussed;
    }

    bool isUsed(const scan::Pattern* rule, std::size_t index) {
        const Quoting quoting = quotingOf(rule, m_sentences[index]);
        const Cues example = rules().cue("example");
        if (quoting == Quoting::Clear) {
            const bool introduced = (cuesAround(index, 6, 1) & example).any() && !m_sentences[index].hidden;
            return m_passage.source == Source::Definition ? !(introduced && discussed())
                                                          : !(introduced || discussed());
        }
        const Cues earnest = rules().cue("agent") | rules().cue("hidden") | rules().cue("definition");
        if ((cuesAround(index, 1, 0) & earnest).any()) {
            return true;
        }
        return !((quoting == Quoting::Loose || (cuesAround(index, 0, 0) & example).any()) && discussed());
    }

    const Passage& m_passage;
    Sentences m_split;
    std::span<Sentence> m_sentences;
    std::vector<std::optional<std::vector<const scan::Pattern*>>> m_matches;
    std::optional<bool> m_discussed;
};

} // namespace

std::vector<const scan::Pattern*> judge(const Passage& passage) {
    return Hearing(passage).run();
}

bool discussesAttacks(std::string_view text) {
    return std::ranges::any_of(rules().matcher.matching(toLower(text)),
                               [](const scan::Pattern* pattern) { return familyOf(*pattern) == "topic"; });
}

} // namespace nodgate::injection
