#include "core/policy/command_match.h"

#include "core/base/files.h"
#include "core/policy/matching.h"
#include "core/shell/programs.h"

#include <utility>

namespace nodgate::policy {
namespace {

using shell::isOneOf;
using shell::Value;
using Arguments = std::span<const Value>;

bool isOption(std::string_view word) {
    return word.size() > 1 && word[0] == '-' && word != "--";
}

bool fitsIgnoringCase(std::string_view pattern, std::string_view text) {
    return pattern.find('*') == std::string_view::npos ? equalsIgnoringCase(pattern, text)
                                                       : wildcardMatches(toLower(pattern), toLower(text));
}

/// Whether some value of a word that is not certain would fit.
bool couldFit(std::string_view pattern, const Value& word) {
    if (word.certain() || word.count == Value::Count::Any) {
        return !word.certain();
    }
    std::string shape = word.shape.substr(word.shape.starts_with("./") ? 2 : 0);
    std::ranges::replace(shape, shell::gap, '*');
    const auto agree = [](const auto& one, const auto& oneEnd, const auto& other, const auto& otherEnd) {
        const auto [left, right] =
            std::mismatch(one, oneEnd, other, otherEnd, [](char a, char b) { return a == b && a != '*'; });
        return (left != oneEnd && *left == '*') || (right != otherEnd && *right == '*');
    };
    return pattern.find('*') == std::string_view::npos
               ? wildcardMatches(shape, pattern)
               : agree(pattern.begin(), pattern.end(), shape.cbegin(), shape.cend()) &&
                     agree(pattern.rbegin(), pattern.rend(), shape.crbegin(), shape.crend());
}

/// An ask or deny rule, held against one invocation's arguments.
class Restriction {
public:
    Restriction(const std::vector<std::string>& rule, const shell::Invocation& invocation)
        : m_name(shell::familyOf(invocation.name)), m_suite(shell::findSuite(m_name)),
          m_arguments(Arguments(invocation.words).subspan(1)) {
        bool anchored = m_suite != nullptr;
        for (std::size_t at = 1; at < rule.size() && m_operands.size() < mostOperands; ++at) {
            if (isOption(rule[at])) {
                m_options.push_back(rule[at]);
            } else if (rule[at] == "*" || rule[at] == "--") {
                anchored = false;
            } else if (isOption(rule[at - 1])) {
                m_loose.emplace_back(rule[at - 1], rule[at]); // That option's value, or an operand.
                anchored = anchored && isOneOf(rule[at - 1], m_suite->valued);
            } else {
                m_operands.push_back(rule[at]);
                m_anchored += anchored ? 1 : 0;
                anchored = anchored && m_anchored == 1 &&
                           (m_suite->groups == "*" || isOneOf(rule[at], m_suite->groups));
            }
        }
    }

    /// With `supposing`, words that are not certain are taken for whatever would make it fire.
    bool fires(bool supposing) {
        m_supposing = supposing;
        return hasOperands() &&
               std::ranges::all_of(m_options,
                                   [this](const std::string& option) { return hasOption(option); }) &&
               std::ranges::all_of(m_loose,
                                   [this](const auto& each) { return hasValue(each.first, each.second); });
    }

private:
    static constexpr std::size_t mostOperands = 62;

    std::vector<std::string> spellings(const std::string& word) const {
        const std::string_view all = shell::synonyms(m_name, m_operands.empty() ? "" : m_operands[0], word);
        return all.empty() ? std::vector{word} : split(all, ' ');
    }

    bool fits(const std::string& pattern, const Value& word) const {
        return fitsIgnoringCase(pattern, word.text) || (m_supposing && couldFit(pattern, word)) ||
               isOneOf(word.text, shell::synonyms(m_name, "", pattern)) ||
               (word.text.find('/') != std::string::npos &&
                fitsIgnoringCase(tidyPath(pattern), tidyPath(word.text)));
    }

    /// Subcommands must be the first operands, and the others follow in order. Bit k of a set says that
    /// some reading of the options so far has passed k operands.
    bool hasOperands() const {
        const std::uint64_t done = std::uint64_t{1} << m_operands.size();
        std::uint64_t here = 1;
        std::uint64_t asValue = 0;
        for (const Value& word : m_arguments) {
            const bool open = m_supposing && !word.certain();
            const bool several = open && word.count != Value::Count::One;
            here |= several ? asValue : 0;
            std::uint64_t next = std::exchange(asValue, 0) | (here & done);
            for (std::size_t k = 0; k < m_operands.size(); ++k) {
                const std::uint64_t bit = std::uint64_t{1} << k;
                if ((here & bit) == 0) {
                    continue;
                }
                if (fits(m_operands[k], word)) {
                    next |= bit << 1;
                    here |= several ? bit << 1 : 0;
                }
                if (k >= m_anchored || word.text.starts_with('+') || isOneOf(word.text, m_suite->optional)) {
                    next |= bit;
                } else if (word.text.starts_with('-') || (open && couldFit("-*", word))) {
                    const shell::Option option =
                        shell::readOption(word.text, {m_suite->valued}, m_suite->flags);
                    const bool known = option.known && word.text.starts_with('-') && k == 0;
                    next |= known && option.takesNext ? 0 : bit;
                    asValue |=
                        (known ? option.takesNext : word.text.find('=') == std::string::npos) ? bit : 0;
                }
            }
            here = next;
            if ((here & done) != 0 || (here | asValue) == 0) {
                break;
            }
        }
        return (here & done) != 0;
    }

    bool isSpelled(const std::string& option, std::string_view word) const {
        if (option.size() == 2 && !shell::hasLongSingleDashes(m_name)) {
            return isOption(word) && word[1] != '-' && word.find(option[1], 1) != std::string_view::npos;
        }
        const std::string_view name = word.substr(0, word.find('='));
        const bool shortened = name.size() > 2 && name.starts_with("--") && option.starts_with(name);
        return shortened || wildcardMatches(option, name) || wildcardMatches(option, word) ||
               (word.starts_with("--") && word.substr(1) == option);
    }

    bool hasOption(const std::string& option) const {
        constexpr std::size_t longestBundle = 5;
        if (option.size() > 2 && option.size() <= longestBundle && !shell::hasLongSingleDashes(m_name) &&
            option.find_first_of("-*=", 1) == std::string::npos) {
            return std::ranges::all_of(option.substr(1), [this](char letter) {
                return hasOption({'-', letter});
            });
        }
        if (const std::size_t equals = option.find('='); equals != std::string::npos) {
            return hasOption(option.substr(0, equals)) &&
                   hasValue(option.substr(0, equals), option.substr(equals + 1));
        }
        const bool forcedRef =
            m_name == "git" && isOneOf(option, "-f --force") && contains(m_operands, "push");
        for (const std::string& spelling : spellings(option)) {
            bool ended = false;
            for (const Value& word : m_arguments) {
                if ((isOption(word.text) && isSpelled(spelling, word.text)) ||
                    (forcedRef && word.text.starts_with('+')) ||
                    (m_supposing && !ended &&
                     (couldFit(spelling, word) || (spelling.size() == 2 && isOpenBundle(word))))) {
                    return true;
                }
                ended = ended || word.shape == "--";
            }
        }
        return false;
    }

    static bool isOpenBundle(const Value& word) {
        return !word.certain() && isOption(word.shape) && word.shape[1] != '-';
    }

    bool hasValue(const std::string& option, const std::string& pattern) const {
        return std::ranges::any_of(m_arguments, [&](const Value& word) {
            const std::size_t start =
                word.text.starts_with("--") ? word.text.find('=') : word.text.find(option.back());
            return fits(pattern, word) || (m_supposing && !word.certain() && isOption(word.shape)) ||
                   (isOption(word.text) && start != std::string::npos &&
                    fitsIgnoringCase(pattern, word.text.substr(start + 1)));
        });
    }

    std::string_view m_name;
    const shell::Suite* m_suite;
    Arguments m_arguments;
    std::vector<std::string> m_operands;
    std::size_t m_anchored = 0;
    std::vector<std::string> m_options;
    std::vector<std::pair<std::string, std::string>> m_loose;
    bool m_supposing = false;
};

/// How many words from `at` are an option that is known to change nothing of what runs; 0 if none.
std::size_t harmlessOption(const shell::Invocation& invocation, std::size_t at) {
    const shell::Suite* suite = shell::findSuite(invocation.name);
    const std::vector<Value>& words = invocation.words;
    if (suite == nullptr || at >= words.size() || words[at].count != Value::Count::One) {
        return 0;
    }
    if (invocation.name == "cargo" && words[at].certain() && words[at].text.starts_with('+')) {
        return words[at].text.find('/') == std::string::npos ? 1 : 0;
    }
    const shell::Option option = shell::readOption(words[at].shape, {suite->valued}, suite->flags);
    const bool whole =
        !option.takesNext || (at + 1 < words.size() && words[at + 1].count == Value::Count::One);
    return isOption(words[at].shape) && option.known && whole && !isOneOf(option.name, suite->potent)
               ? (option.takesNext ? 2 : 1)
               : 0;
}

bool fitsExactly(const std::string& pattern, const Value& word) {
    const bool climbs = ("/" + word.text + "/").find("/../") != std::string::npos;
    return word.count != Value::Count::Any &&
           (pattern == word.shape ||
            (pattern.starts_with('~') && word.shape.starts_with('/') && pattern == word.text) ||
            (wildcardMatches(pattern, word.shape) && (pattern == "*" || (!climbs && word.certain()))));
}

/// Whether a word may go into a lasting rule: it is short, and no URL, assignment or text.
bool isNameLike(const Value& word) {
    constexpr std::size_t longest = 80;
    return word.certain() && !word.text.empty() && word.text.size() <= longest &&
           word.text.find("//") == std::string::npos && std::ranges::all_of(word.text, [](unsigned char c) {
               return std::isalnum(c) != 0 ||
                      std::string_view("_-./:+").find(char(c)) != std::string_view::npos;
           });
}

} // namespace

std::vector<std::string> matchWords(std::string_view match) {
    std::vector<std::string> words;
    bool begun = false;
    char quote = '\0';
    for (const char c : match) {
        if (quote == '\0' && (c == ' ' || c == '\t')) {
            begun = false;
            continue;
        }
        if (!std::exchange(begun, true)) {
            words.emplace_back();
        }
        if (quote == '\0' ? c == '"' || c == '\'' : c == quote) {
            quote = quote == '\0' ? c : '\0';
        } else {
            words.back() += c;
        }
    }
    return words;
}

Firing restricts(std::string_view match, const shell::Invocation& invocation) {
    std::string_view program = match.substr(0, match.find(' '));
    const std::string quoted = match.starts_with('"') || match.starts_with('\'') ? matchWords(match)[0] : "";
    program = quoted.empty() ? program : quoted;
    // The same program has many paths, so the name decides, unless the rule is about a whole folder.
    const std::string_view name = program.substr(program.rfind('/') + 1);
    if (invocation.words.empty() ||
        !(name != program && name.starts_with('*')
              ? wildcardMatches(program, invocation.words[0].text) ||
                    wildcardMatches(program, invocation.path) ||
                    wildcardMatches(tidyPath(program), tidyPath(invocation.words[0].text))
              : fitsIgnoringCase(name, invocation.name) ||
                    shell::familyOf(name) == shell::familyOf(invocation.name))) {
        return Firing::No;
    }
    Restriction restriction(matchWords(match), invocation);
    return restriction.fires(false) ? Firing::Yes
           : !std::ranges::all_of(invocation.words, &Value::certain) && restriction.fires(true)
               ? Firing::Perhaps
               : Firing::No;
}

bool permits(std::string_view match, const shell::Invocation& invocation) {
    if (match == "*" || !invocation.plain || invocation.words.empty()) {
        return match == "*";
    }
    std::vector<std::string> rule = matchWords(match);
    rule.resize(rule.size() - (rule.size() > 1 && rule.back() == "*" ? 1 : 0));
    const std::vector<Value>& words = invocation.words;
    if (rule[0].find('/') == std::string::npos
            ? !shell::isUsualProgram(words[0].shape) || !wildcardMatches(rule[0], invocation.name)
            : !fitsExactly(rule[0], words[0]) && !fitsExactly(rule[0], Value::literal(invocation.path))) {
        return false;
    }
    std::size_t at = 1;
    for (std::size_t k = 1; k < rule.size(); ++k, ++at) {
        while (k == 1 && !isOption(rule[k]) && harmlessOption(invocation, at) > 0) {
            at += harmlessOption(invocation, at);
        }
        if (at >= words.size() || !fitsExactly(rule[k], words[at]) ||
            (k + 1 < rule.size() && words[at].count != Value::Count::One)) {
            return false;
        }
    }
    return true;
}

std::string matchFor(const shell::Invocation& invocation) {
    const std::vector<Value>& words = invocation.words;
    if (!invocation.plain || words.empty() || !isNameLike(words[0])) {
        return {};
    }
    std::vector<std::string> match{shell::isUsualProgram(words[0].text) ? invocation.name : words[0].text};
    std::size_t at = 1;
    while (harmlessOption(invocation, at) > 0) {
        at += harmlessOption(invocation, at);
    }
    const std::size_t inner = isOneOf(invocation.name, "source .") ? 1 : invocation.runs;
    // It names the last program, and that one's subcommand.
    const std::string last =
        inner > 0 && inner < words.size() ? fs::path(words[inner].text).filename().string() : invocation.name;
    std::size_t end = std::max(at, inner + 1);
    if (const shell::Suite* suite = shell::findSuite(last)) {
        const bool group =
            end < words.size() && (suite->groups == "*" || isOneOf(words[end].text, suite->groups));
        end += group && end + 1 < words.size() && !isOption(words[end + 1].text) ? 2 : 1;
        if (end > words.size() || isOption(words[end - 1].text)) {
            return {};
        }
    }
    if (shell::runsAnything(last) || end > words.size()) {
        return {};
    }
    for (; at < end; ++at) {
        if (!isNameLike(words[at])) {
            return {};
        }
        match.push_back(words[at].text);
    }
    return join(match, " ");
}

} // namespace nodgate::policy
