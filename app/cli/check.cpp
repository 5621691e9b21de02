#include "core/policy/check.h"
#include "app/cli/verb.h"
#include "core/base/text.h"
#include "core/identity/ceilings.h"
#include "core/identity/registry.h"

#include <cstdio>
#include <utility>

namespace nodgate::cli {
namespace {

/// Standard input as UTF-8 lines. It never waits for more than the line that it returns.
class ActionLines {
public:
    /// A line past the limit comes back at once, since it may never end. It is cut, but still past the limit.
    std::optional<std::string> next() {
        std::string line;
        while (readUnit()) {
            const char c = asciiOfUnit();
            const bool afterReturn = std::exchange(m_afterReturn, false);
            m_sawLineFeed = m_sawLineFeed || c == '\n';
            if (c == '\n' && afterReturn) {
                continue;
            }
            // Where lines end in line feeds, a stray carriage return must not add an answer.
            if (c == '\n' || (c == '\r' && !m_sawLineFeed)) {
                m_afterReturn = c == '\r';
                if (!std::exchange(m_skipping, false)) {
                    return decoded(line);
                }
            } else if (!m_skipping) {
                line += m_unit;
                readPlainBytes(line);
                m_skipping = line.size() > policy::longestActionLine;
                if (m_skipping) {
                    return line;
                }
            }
        }
        if (std::ferror(stdin) != 0) {
            throw badInput(systemError("cannot read the actions").what(), "Give them on standard input.");
        }
        return line.empty() ? std::nullopt : std::optional(decoded(line));
    }

private:
    static constexpr std::string_view littleEndian = "\xFF\xFE";
    static constexpr std::string_view bigEndian = "\xFE\xFF";

    /// Reads one byte, or two once a byte-order mark has shown UTF-16, which PowerShell writes.
    bool readUnit() {
        m_unit.clear();
        if (!readByte()) {
            return false;
        }
        const bool first = std::exchange(m_atStart, false);
        if (!m_utf16Mark.empty() || (first && (m_unit == "\xFF" || m_unit == "\xFE"))) {
            readByte();
        }
        if (first && (m_unit == littleEndian || m_unit == bigEndian)) {
            m_utf16Mark = m_unit;
            return readUnit();
        }
        return true;
    }

    /// The quick way through a long line of UTF-8, up to a byte that may end it.
    void readPlainBytes(std::string& line) const {
        while (m_utf16Mark.empty() && line.size() <= policy::longestActionLine) {
            const int byte = ::getchar_unlocked();
            if (byte == EOF || byte == '\n' || byte == '\r') {
                std::ungetc(byte, stdin);
                return;
            }
            line += static_cast<char>(byte);
        }
    }

    bool readByte() {
        const int byte = ::getchar_unlocked();
        if (byte != EOF) {
            m_unit += static_cast<char>(byte);
        }
        return byte != EOF;
    }

    /// Zero for a UTF-16 unit beyond one byte.
    char asciiOfUnit() const {
        if (m_utf16Mark.empty()) {
            return m_unit.back();
        }
        const std::size_t low = m_utf16Mark == littleEndian ? 0 : 1;
        return m_unit.size() == 2 && m_unit[1 - low] == '\0' ? m_unit[low] : '\0';
    }

    std::string decoded(const std::string& line) const { return cleanText(m_utf16Mark + line); }

    bool m_atStart = true;
    bool m_sawLineFeed = false;
    bool m_afterReturn = false;
    bool m_skipping = false; ///< The rest of a line that has had its answer.
    std::string m_utf16Mark;
    std::string m_unit;
};

int runCheck(const Arguments& arguments) {
    policy::Policy rules = policy::load(arguments.value("policy", "balanced"), {});
    if (arguments.has("identity")) {
        addCeilingsOf(identity::Registry(Paths::fromEnvironment()).usable(arguments.value("identity")),
                      rules);
        policy::narrow(rules);
    }
    ActionLines lines;
    while (const auto line = lines.next()) {
        print(policy::toJson(policy::checkAction(rules, *line)).dump() + "\n");
    }
    return 0;
}

[[maybe_unused]] const bool checkAdded =
    add({"check",
         "",
         "Decide actions without acting: one JSON object a line in, one verdict a line out",
         {{"policy", "FILE|PRESET", "The policy to decide by (default: balanced)"},
          {"identity", "NAME", "Apply this identity's ceilings too"}},
         runCheck});

} // namespace
} // namespace nodgate::cli
