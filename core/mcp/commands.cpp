#include "core/mcp/commands.h"

#include "core/base/text.h"
#include "core/mcp/places.h"
#include "core/scan/decode.h"

#include <fnmatch.h>

#include <algorithm>
#include <set>

namespace nodgate::mcp {
namespace {

using Words = std::span<const shell::Word>;

constexpr std::string_view shells = "sh bash zsh dash ksh ash fish csh tcsh su pwsh powershell cmd";
constexpr std::string_view interpreters = "python perl ruby node nodejs php lua deno bun awk gawk";
constexpr std::string_view fetchers = "curl wget http https xh fetch aria2c iwr irm";

std::string baseName(std::string_view path) {
    return std::string(path.substr(path.rfind('/') + 1));
}

std::string programName(std::string_view word) {
    if (word == "${SHELL}") {
        return "sh";
    }
    std::string name = replaced(baseName(toLower(shell::withoutUnknowns(word))), ".exe", "");
    if (name.find_first_of("*?") != std::string::npos && name.size() < 16) {
        for (const char* known : {"sh", "bash", "nc", "rm", "cat", "curl", "wget", "base64"}) {
            if (::fnmatch(name.c_str(), known, 0) == 0) {
                return known;
            }
        }
    }
    const std::string unversioned = name.substr(0, name.find_last_not_of("0123456789.") + 1);
    return isOneOf(unversioned, interpreters) ? unversioned : name;
}

/// How many words come before the program that does the work: assignments, sudo and its like.
std::size_t wrapperLength(Words words) {
    constexpr std::string_view wrappers =
        "sudo doas env nohup timeout time nice ionice setsid stdbuf xargs exec "
        "command builtin busybox watch";
    std::string wrapper;
    for (std::size_t at = 0; at < words.size(); ++at) {
        const std::string& text = words[at].text;
        const bool option =
            !wrapper.empty() && !text.empty() && (text[0] == '-' || std::isdigit(text[0] & 0x7F));
        if (wrapper == "command" && text == "-v") {
            return at;
        }
        if (option) {
            at += isOneOf(text, "-u -g -I") ? 1 : 0;
        } else if (isOneOf(programName(text), wrappers) && at + 1 < words.size()) {
            wrapper = programName(text);
        } else if (text.find('=') == std::string::npos || text.starts_with('/')) {
            return at;
        }
    }
    return words.size();
}

std::string joinedWords(Words words) {
    std::string text;
    for (const shell::Word& word : words) {
        text += word.text + ' ';
    }
    return text;
}

Access accessOf(const std::string& program, Words arguments, std::size_t at) {
    const bool inPlace = program == "sed" && std::ranges::any_of(arguments, [](const shell::Word& word) {
                             return word.text.starts_with("-i");
                         });
    if (inPlace || isOneOf(program, "tee truncate") || arguments[at].text.starts_with("of=") ||
        (isOneOf(program, "cp mv ln install rsync") && at + 1 == arguments.size()) ||
        (isOneOf(program, fetchers) && at > 0 && isOneOf(arguments[at - 1].text, "-o -O --output"))) {
        return Access::Write;
    }
    return isOneOf(program, "cat head tail less more base64 xxd od strings tac nl bat curl wget scp nc type")
               ? Access::Read
               : Access::Use;
}

/// Whether the argument is text or a key in its proper use, rather than a file to get at.
bool isInert(const std::string& program, Words arguments, std::size_t at) {
    const std::string_view before = at > 0 ? std::string_view(arguments[at - 1].text) : "";
    const bool first =
        std::ranges::all_of(arguments.first(std::min<std::size_t>(at, 16)),
                            [](const shell::Word& word) { return word.text.starts_with('-'); });
    return isOneOf(program, "echo printf ssh-add ssh-keygen chmod mkdir test [ [[ stat export") ||
           (first && isOneOf(program, "grep egrep rg ag sed awk jq")) ||
           isOneOf(before, "-m --message --grep --exclude --kubeconfig") ||
           (before == "-i" && isOneOf(program, "ssh scp sftp ssh-copy-id"));
}

/// Writes a script in the form that the rules of the kind "command" match, and checks what its
/// commands name and what they hand to other interpreters.
class CommandReader {
public:
    CommandReader(Report& report, std::size_t depth) : m_report(report), m_depth(depth) {}

    std::string form;

    void read(const shell::Script& script, std::string_view opening) {
        std::string printed;
        for (const shell::Command& command : script) {
            form += command.piped ? "| " : &command == script.data() ? opening : "\n ";
            const shell::Redirect* input = command.input();
            const bool given = input != nullptr && input->sign.starts_with("<<");
            printed = read(command, given ? input->target.text : command.piped ? printed : "");
        }
    }

private:
    void write(std::string_view text, const shell::Script& substituted = {}) {
        for (const char c : toLower(text)) {
            form += std::string_view(" \t\n|()").find(c) == std::string_view::npos ? c : '_';
        }
        form += text.empty() ? "" : " ";
        if (!substituted.empty()) {
            read(substituted, "( ");
            form += ") ";
        }
    }

    /// Returns what the command prints, where that is plain to see.
    std::string read(const shell::Command& command, const std::string& input) {
        const Words all(command.words);
        const std::size_t start = wrapperLength(all);
        const Words arguments = all.subspan(std::min(start + 1, all.size()));
        const std::string program = start < all.size() ? programName(all[start].text) : "set-variable";
        if (start < all.size()) {
            write(program.empty() ? "eval" : program, all[start].substituted);
            noteDownloads(program, all[start].text, arguments);
        } else {
            write(program);
        }
        for (std::size_t at = 0; at < arguments.size(); ++at) {
            readArgument(program, arguments, at);
        }
        for (const shell::Word& word : all.first(start)) {
            write(word.text, word.substituted);
        }
        for (const shell::Redirect& redirect : command.redirects) {
            if (redirect.sign.starts_with("<<")) {
                write(redirect.sign == "<<" ? "" : redirect.target.text, redirect.target.substituted);
                continue;
            }
            write(redirect.sign);
            write(redirect.target.text, redirect.target.substituted);
            checkPath(located(redirect.target.text), redirect.sign[0] == '>' ? Access::Write : Access::Read,
                      m_report);
            if (isOneOf(program, fetchers) && redirect.sign == ">") {
                m_downloads.insert(baseName(redirect.target.text));
            }
        }
        followNested(program, all.subspan(start), input);
        if (program == "cd" && !arguments.empty()) {
            m_folder = elided(located(arguments[0].text), 256);
        }
        if (isOneOf(program, "echo printf") && !arguments.empty()) {
            return scan::decodeBackslashes(
                joinedWords(arguments.subspan(isOneOf(arguments[0].text, "-e -n") ? 1 : 0)));
        }
        return isOneOf(program, "cat tee") && input.size() < maxCommandBytes / 64 ? input : "";
    }

    std::string located(const std::string& word) const {
        const std::string path = shell::withoutUnknowns(word);
        const bool relative =
            !word.empty() && std::string_view("/~$-").find(word[0]) == std::string_view::npos;
        return relative && !m_folder.empty() ? m_folder + "/" + path : path;
    }

    void readArgument(const std::string& program, Words arguments, std::size_t at) {
        const std::string& text = arguments[at].text;
        const bool removed =
            program == "rm" && !text.starts_with('-') && text.find("${") == std::string::npos;
        write(removed ? normalPath(located(text)) : text, arguments[at].substituted);
        if (isInert(program, arguments, at) ||
            (text.find(' ') != std::string::npos && !text.starts_with('/') && !text.starts_with('~'))) {
            return;
        }
        const bool bareAddress = isOneOf(program, "curl wget nc ncat") && std::ranges::count(text, '.') >= 2;
        if (looksLikeUrl(text) ||
            (bareAddress && std::isalnum(text[0] & 0x7F) && text.find('=') == std::string::npos)) {
            checkUrl(text, true, m_report);
        }
        if (!looksLikeUrl(text)) {
            checkPath(located(text.substr(text.find_last_of("=@") + 1)), accessOf(program, arguments, at),
                      m_report);
        }
    }

    void noteDownloads(const std::string& program, const std::string& path, Words arguments) {
        const bool runsFile =
            isOneOf(program, shells) || isOneOf(program, interpreters) || isOneOf(program, "source .");
        if ((path.find('/') != std::string::npos && m_downloads.contains(baseName(path))) ||
            (runsFile && !arguments.empty() && m_downloads.contains(baseName(arguments[0].text)))) {
            m_report.addTool("download-execute", "runs a file that it has just downloaded", Severity::High);
        }
        for (const shell::Word& word : isOneOf(program, fetchers) ? arguments : Words()) {
            if (!word.text.starts_with('-') && !baseName(word.text).empty()) {
                m_downloads.insert(baseName(word.text));
            }
        }
    }

    void followNested(const std::string& program, Words words, const std::string& input) {
        if (isOneOf(program, "echo printf") || words.empty()) {
            return;
        }
        if (isOneOf(program, "eval trap alias") || (program == "ssh" && words.size() > 2)) {
            const std::string text = joinedWords(program == "ssh" ? words.last(1) : words.subspan(1));
            checkCommand(program == "alias" ? text.substr(text.find('=') + 1) : text, m_report, m_depth + 1);
        } else if (isOneOf(program, shells) && !input.empty()) {
            checkCommand(input, m_report, m_depth + 1);
        } else if (isOneOf(program, interpreters)) {
            checkCode(joinedWords(words.subspan(1)) + '\n' + input, m_report, m_depth + 1);
        }
        const auto action = std::ranges::find_if(
            words, [](const shell::Word& word) { return isOneOf(word.text, "-exec -execdir"); });
        if (program == "find" && action != words.end()) {
            checkCommand(joinedWords({action + 1, words.end()}), m_report, m_depth + 1);
        }
        // A shell may stand anywhere, as in `docker exec box sh -c ...`.
        bool afterShell = false;
        for (std::size_t at = 0; at + 1 < words.size(); ++at) {
            const std::string option = toLower(words[at].text);
            const bool scriptFollows =
                isOneOf(option, "/c -command --command") ||
                (option.starts_with('-') && option.size() < 6 && option.ends_with('c'));
            if (afterShell && scriptFollows) {
                return checkCommand(joinedWords(words.subspan(at + 1)), m_report, m_depth + 1);
            }
            afterShell |= isOneOf(programName(option), shells);
        }
    }

    Report& m_report;
    std::size_t m_depth;
    std::string m_folder;
    std::set<std::string> m_downloads;
};

} // namespace

void reportTooComplex(Report& report) {
    report.add({"unscannable", "command-too-complex", report.where,
                "a command that is too long or too deeply nested to read", Severity::Medium});
}

void checkCommand(std::string_view text, Report& report, std::size_t depth) {
    const shell::Reading reading = text.size() > maxCommandBytes || depth > maxCommandDepth
                                       ? shell::Reading{.overLimit = true}
                                       : shell::read(scan::foldUnicode(text));
    if (reading.overLimit) {
        return reportTooComplex(report);
    }
    Report own{.where = report.where};
    CommandReader reader(own, depth);
    reader.read(reading.script, "\n ");
    const RuleMatches matches(reader.form + '\n');
    own.add(matches.of("command"));
    own.readsSecret |= matches.has("revealing-command");
    own.sendsData |= matches.has("sending-command");
    if (own.readsSecret && own.sendsData) {
        own.addTool("exfiltration-command", "reads a secret and sends data away", Severity::Critical);
    }
    report.add(std::move(own.findings));
    report.readsSecret |= own.readsSecret;
    report.reachesOut |= own.reachesOut || own.sendsData;
    report.sendsData |= own.sendsData;
}

} // namespace nodgate::mcp
