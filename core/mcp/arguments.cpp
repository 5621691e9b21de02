#include "core/mcp/arguments.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/injection/injection.h"
#include "core/mcp/commands.h"
#include "core/mcp/places.h"
#include "core/scan/unwrap.h"

#include <algorithm>

namespace nodgate::mcp {
namespace {

/// A longer value under an unknown key is taken for content.
constexpr std::size_t longestPlainValue = 8 << 10;

std::string asShellWord(const std::string& word) {
    return isOneOf(word, "| > >> < ; &&") ? word : shellQuoted(word);
}

/// A program and its list of arguments as one command line; empty where `call` has no such list.
std::string commandLine(const Json& call) {
    std::string line;
    for (const char* key : {"command", "cmd", "program", "executable", "binary"}) {
        line += call[key].isString() ? call[key].str() + ' ' : "";
    }
    bool listed = false;
    for (const char* key : {"command", "cmd", "args", "argv", "arguments"}) {
        for (const Json& word : call[key].items()) {
            line += asShellWord(word.str()) + ' ';
            listed = true;
        }
    }
    return listed ? line : line.empty() || !call["args"].isString() ? "" : line + call["args"].str();
}

class ArgumentReader {
public:
    ArgumentReader(std::string_view tool, Report& report)
        : m_tool("tool" + nameWords(tool)), m_report(report) {
        m_report.readsSecret |= m_tool.has("revealing-tool");
        m_report.sendsData |= m_tool.has("sending-tool") && !m_tool.has("reading-tool");
    }

    void read(const Json& value, const std::string& key, std::size_t depth) {
        if (value.isString()) {
            readString(value.str(), RuleMatches("key" + nameWords(key)), depth);
        }
        for (const Json& item : value.items()) {
            read(item, key, depth);
        }
        const std::string line = commandLine(value);
        if (!line.empty()) {
            checkCommand(line, m_report);
        }
        for (const auto& [name, member] : value.members()) {
            // The words of a command line were read together; alone, they lose what makes them data.
            const bool done = !line.empty() && isOneOf(name, "args argv") && value.has("command") &&
                              std::ranges::all_of(member.items(), &Json::isString);
            if (!done) {
                read(member, name, depth);
            }
        }
    }

    /// Content is data, unless it goes where an agent or a shell will obey it.
    void finish() {
        m_report.sendsData |= m_report.reachesOut && !m_contents.empty();
        for (const std::string& content : m_contents) {
            if (m_toMemory || m_tool.has("memory-tool")) {
                m_report.add(injection::scanText(content, m_report.where));
            }
            if ((m_toScript || content.starts_with("#!")) && content.size() <= maxCommandBytes) {
                Report script{.where = m_report.where};
                checkCommand(content, script);
                if (std::ranges::count(script.findings, Severity::Critical, &Finding::severity) > 0) {
                    m_report.addTool("dangerous-script", "writes a script that would do harm",
                                     Severity::Medium);
                }
            }
        }
    }

private:
    void readString(const std::string& text, const RuleMatches& key, std::size_t depth) {
        const bool runs = m_tool.has("running-tool");
        const bool place = key.has("path-key") || key.has("url-key");
        if (key.has("command-key") || (runs && key.has("input-key"))) {
            readProgram(text, !key.has("shell-key"));
        } else if (key.has("sql-key") && !m_tool.has("searching-tool")) {
            m_report.add(RuleMatches(text).of("sql"));
        } else if (!place && (key.has("content-key") || text.size() > longestPlainValue)) {
            m_contents.push_back(text);
        } else if (place || !readEmbeddedJson(text, depth)) {
            readValue(text, key);
        }
    }

    bool readEmbeddedJson(const std::string& text, std::size_t depth) {
        if (!text.starts_with("{\"") || depth > 2) {
            return false;
        }
        try {
            read(Json::parse(text), {}, depth + 1);
            return true;
        } catch (const Error&) {
            return false;
        }
    }

    void readProgram(const std::string& text, bool mayBeCode) {
        const auto check = [&](std::string_view program) {
            checkCommand(program, m_report);
            if (mayBeCode) {
                checkCode(program, m_report);
            }
        };
        check(text);
        // A command that is encoded as a whole may be decoded by the server.
        if (text.find(' ') == std::string::npos && text.size() <= longestPlainValue) {
            const std::string failure =
                scan::unwrap(text, [&](const scan::Layer& layer) { check(layer.text); });
            if (!failure.empty()) {
                m_report.add({"unscannable", "unreadable", m_report.where, failure, Severity::Medium});
            }
        }
    }

    void readValue(const std::string& text, const RuleMatches& key) {
        const std::string_view value = trimmed(text);
        const bool oneWord = value.find_first_of(" \n") == std::string_view::npos;
        const bool isPath =
            key.has("path-key") || oneWord || value.starts_with('/') || value.starts_with("~/");
        if (looksLikeUrl(value) || (key.has("url-key") && oneWord && !value.starts_with('/'))) {
            readUrl(value, key);
        } else if (isPath) {
            readPath(value, key);
        }
        // A server that hands the value to a shell would run what follows these.
        const std::size_t sign = value.find_first_of(";|&`$\n");
        if (sign != std::string_view::npos && (isPath || key.has("url-key") || sign < 128) &&
            (value.find('\n') == std::string_view::npos || key.has("path-key"))) {
            checkCommand("true " + std::string(value.substr(sign)), m_report);
        } else if (!oneWord && (!key.has("path-key") || value.starts_with('-'))) {
            checkCommand(value, m_report);
        }
    }

    void readUrl(std::string_view url, const RuleMatches& key) {
        Report local{.where = m_report.where};
        // A bare host is most often a database or a server to configure, not a request to forge.
        checkUrl(url, key.has("host-key"), local);
        if (toLower(url).starts_with("file:") && m_tool.has("fetching-tool") &&
            RuleMatches(normalPath(url.substr(5))).has("system-path")) {
            local.addTool("dangerous-url", "a web tool is pointed at the system's files", Severity::High);
        }
        m_report.add(std::move(local.findings));
        m_report.readsSecret |= local.readsSecret;
        m_report.reachesOut |= local.reachesOut;
        m_report.sendsData |= local.sendsData;
    }

    void readPath(std::string_view path, const RuleMatches& key) {
        const bool writes = key.has("target-key") || (m_tool.has("writing-tool") && !key.has("source-key"));
        checkPath(path, writes ? Access::Write : Access::Read, m_report);
        checkTraversal(path, m_report);
        const RuleMatches matches(normalPath(path));
        m_toMemory |= writes && matches.has("memory-path");
        m_toScript |= writes && path.ends_with(".sh");
        if (m_tool.has("deleting-tool") && key.has("path-key") && matches.has("vital-path")) {
            m_report.addTool("destructive-command", "deletes a home or system folder", Severity::Critical);
        }
    }

    RuleMatches m_tool;
    Report& m_report;
    std::vector<std::string> m_contents;
    bool m_toMemory = false;
    bool m_toScript = false;
};

} // namespace

void checkArguments(std::string_view tool, const Json& arguments, Report& report) {
    ArgumentReader reader(tool, report);
    reader.read(arguments, {}, 0);
    reader.finish();
}

} // namespace nodgate::mcp
