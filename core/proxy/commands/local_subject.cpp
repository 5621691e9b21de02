#include "core/proxy/commands/local_subject.h"

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/operations/describe.h"
#include "core/proxy/calls.h"
#include "core/shell/passwords.h"

#include <algorithm>

namespace nodgate::proxy {
namespace {

constexpr std::size_t localSummaryBytes = 300;
constexpr std::size_t receiptCommandBytes = 4096;
constexpr std::size_t mostPathsNamed = 64;

/// As one would type it, under the name of the file that runs: argv[0] is the caller's to choose.
std::string typedForm(const ProgramStart& start) {
    const auto isPlain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter > 127 ||
               std::string_view("%+,-./:=@_").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    std::string text;
    const auto add = [&](const std::string& word) {
        text += !word.empty() && std::ranges::all_of(word, isPlain) ? word : shellQuoted(word);
    };
    add(start.path.substr(start.path.rfind('/') + 1));
    for (std::size_t index = 1; index < start.arguments.size(); ++index) {
        text.append(" ");
        add(start.arguments[index]);
    }
    return text;
}

/// Sets what names the action, and returns all of its text.
std::string nameLocal(Json& head, const Action& action, const Concealer& concealer) {
    if (const auto* edit = std::get_if<FileEdit>(&action)) {
        std::vector<std::string> paths;
        for (std::size_t index = 0; index < std::min(edit->paths.size(), mostPathsNamed); ++index) {
            paths.push_back(elided(concealer.text(edit->paths[index]), receiptCommandBytes));
        }
        const std::size_t more = edit->paths.size() - paths.size();
        head.set("kind", "edit").set("paths", Json::strings(paths));
        head.set("summary", elided("Edit " + join(paths, ", "), localSummaryBytes));
        return more == 0 ? edit->change : join(edit->paths, "\n") + "\n\n" + edit->change;
    }
    if (const auto* call = std::get_if<McpMessages>(&action)) {
        const Calls calls{Talk::Mcp, Json(call->messages)};
        head.set("kind", "mcp").set("host", concealer.text(call->server));
        head.set("summary",
                 elided(concealer.text("MCP " + calls.names() + " at " + call->server), localSummaryBytes));
        Json named = operations::describeToolCalls(call->server, calls.messages);
        if (const std::string names = named.dump(); concealer.text(names) == names) {
            head.set("operations", std::move(named));
        }
        return (call->messages.size() == 1 ? call->messages.front() : calls.messages).dump();
    }
    std::string text;
    if (const auto* start = std::get_if<ProgramStart>(&action)) {
        text = typedForm(*start);
        head.set("program", concealer.text(start->path));
    } else if (const auto* line = std::get_if<CommandLine>(&action)) {
        text = line->text;
    } else if (const auto* unparsed = std::get_if<Unparsed>(&action)) {
        text = unparsed->reason;
    }
    const std::string shown = shell::withoutPasswords(concealer.payload(text));
    head.set("kind", "command").set("summary", elided(shown, localSummaryBytes));
    head.set("command", elided(shown, receiptCommandBytes - 3));
    return text;
}

/// Null where a lasting answer could not name each command that asks.
Json matchesOf(const policy::Decision& decision, const Concealer& concealer) {
    Json matches;
    for (const policy::AskedCommand& asked : decision.asked) {
        if (asked.match.empty() || concealer.text(asked.match) != asked.match) {
            return {};
        }
        if (std::ranges::count(matches.items(), Json(asked.match)) == 0) {
            matches.push(asked.match);
        }
    }
    return matches;
}

} // namespace

rpc::Message describeLocal(const Action& action, const std::string& via, const std::string& cwd,
                           const policy::Decision& decision, const std::vector<std::string>& also,
                           const Concealer& concealer) {
    rpc::Message message{Json::object({{"type", "request"}, {"via", via}, {"rule", decision.rule}})};
    Json& head = message.head;
    const std::string text = nameLocal(head, action, concealer);
    Json findings = Json::array();
    for (Finding finding : decision.findings) {
        finding.where = concealer.text(finding.where);
        finding.detail = concealer.text(finding.detail);
        findings.push(finding.toJson());
    }
    const auto* edit = std::get_if<FileEdit>(&action);
    const Json bound = Json::array({cwd, head["program"], head["host"], Json::strings(also),
                                    edit != nullptr ? Json::strings(edit->paths) : Json()});
    head.set("verdict", verdictName(decision.verdict))
        .set("reason", decision.verdict == Verdict::Allow ? "" : concealer.text(decision.reason))
        .set("findings", std::move(findings))
        .set("cwd", elided(concealer.text(cwd), receiptCommandBytes))
        .set("digest", sha256Hex(bound.dump() + "\n" + text))
        .set("body_size", text.size());
    if (decision.verdict == Verdict::Ask) {
        message.body = concealer.payload(text);
        if (head["kind"].str() == "command") {
            message.body = shell::withoutPasswords(message.body);
        }
        head.set("also_asking", Json::strings(decision.alsoAsking));
        if (Json matches = matchesOf(decision, concealer); !matches.isNull()) {
            head.set("matches", std::move(matches));
        }
        if (!also.empty()) {
            head.set("also", Json::strings(also));
        }
    }
    return message;
}

} // namespace nodgate::proxy
