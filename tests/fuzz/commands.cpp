// How a user, a script or an agent calls nodgate.

#include "app/api/router.h"
#include "app/cli/bundle_frames.h"
#include "app/cli/verb.h"
#include "app/gui/runs/command_words.h"
#include "core/base/text.h"
#include "core/bundle/format.h"
#include "runtimes/helper/tool_words.h"
#include "tests/fuzz/target.h"

#include <getopt.h>

namespace nodgate::fuzz {
namespace {

/// What the command line would have written to standard output.
std::string& printed() {
    static std::string text;
    return text;
}

/// A word a line. No argument can hold a NUL.
std::vector<std::string> argumentLines(Input input) {
    return split(input.substr(0, input.find('\0')), '\n');
}

/// The first line is the method, the second the target, and the rest the body.
FUZZ(rest,
     "POST\n/v1/runs/a%20b/start\n\xEF\xBB\xBF"
     R"({"task":"t","policy":"p","repos":["/w"],"audit":true,"seconds":1,"env":{"A":"b"},"more":{"c":[]}})",
     "GET\n/v1/runs/a/start?task=%74+u&audit=TRUE&seconds=10\n", "DELETE\n/v1/runs\n") {
    using api::Field;
    static const std::vector<Field> fields{{"task", Field::Text, "", true}, {"policy", Field::Text, ""},
                                           {"repos", Field::Texts, ""},     {"audit", Field::Flag, ""},
                                           {"seconds", Field::Number, ""},  {"env", Field::Variables, ""},
                                           {"more", Field::Object, ""}};
    static const api::Routes routes{{"POST", "/runs/{run}/start", "post", "", "", "", fields, nullptr},
                                    {"GET", "/runs/{run}/start", "get", "", "", "", fields, nullptr},
                                    {"GET", "/runs", "list", "", "", "", {}, nullptr}};
    http::Head head;
    head.method = takeLine(input);
    head.target = takeLine(input);
    const auto call = attempt([&] { return api::callOf(routes, head, input); });
    if (!call) {
        return false;
    }
    // The daemon gets only the route's own fields, each of its type.
    const Json& params = call->params;
    for (const Json::Member& param : params.members()) {
        expect(param.first == "run" ||
               std::ranges::count(call->route.fields, param.first, &Field::name) == 1);
    }
    expect(call->route.verb == head.method && head.target.starts_with("/v1/runs"));
    expect(call->route.fields.empty() || (params["task"].isString() && !params["run"].str().empty()));
    expect(params["policy"] != Json("") && params["seconds"].integer() >= 0);
    expect(!params.has("audit") || params["audit"].isBool());
    expect((params["task"].str() + join(params["repos"].toStrings(), "")).find('\0') == Input::npos);
    return true;
}

/// What the verb was given. Its operands and values name nothing that completion would ask a daemon for.
std::optional<cli::Arguments> dispatched(const std::vector<std::string>& words) {
    static std::optional<cli::Arguments> given;
    [[maybe_unused]] static const bool known = [] {
        const std::vector<cli::Option> options{
            {"policy", "FILE|PRESET", "A policy", 'p'},
            {"task", "TEXT", "A task"},
            {"runtime", "KIND", "sandbox (the default), container or host"},
            {"force", nullptr, "A switch", 'f'}};
        const auto keep = [](const cli::Arguments& arguments) { return given = arguments, 0; };
        return cli::add({"start", "[-- COMMAND...]", "Starts", options, keep}) &&
               cli::add({"group copy", "FILE [DIR]", "Copies", options, keep});
    }();
    given.reset();
    printed().clear();
    optind = 0; // getopt starts afresh.
    succeeds([&words] { cli::dispatch(words); });
    return given;
}

FUZZ(options, "start\n--policy=strict\n-fpopen\n--ta\n\n--\nls\n-l", "group\ncopy\na\n--runtime\nhost\n-f\nb",
     "group\ncopy\n--policy=s", "start\n-h") {
    std::vector<std::string> words = argumentLines(input);
    const auto read = dispatched(words);
    if (read) {
        // Written out in full, it means the same.
        std::vector<std::string> again = words[0] == "start" ? Seeds{"start"} : Seeds{"group", "copy"};
        for (const auto& [name, value] : read->options) {
            expect(!value.empty() || name == "task" || name == "force");
            again.push_back(name == "force" ? "--force" : join({"--", name, "=", value}, ""));
        }
        again.emplace_back("--");
        again.insert(again.end(), read->operands.begin(), read->operands.end());
        const cli::Arguments same = dispatched(again).value();
        expect(same.options == read->options && same.operands == read->operands);
    }
    words.insert(words.begin(), "--complete");
    expect(!dispatched(words) && isHarmless(printed(), "\t\n"));
    return read.has_value();
}

/// The first line is a result, and the others are the words of `nodgate mcp call`.
FUZZ(tool_words,
     R"({"messages":[{"text":"hi"}]})"
     "\nread_messages\n--get=messages.0.text\nfrom=a=b\ntext@file",
     "[1]\nsend\n--get\n0") {
    const Json result = jsonOrNull(takeLine(input));
    std::vector<std::string> words = argumentLines(input);
    const std::string path = helper::takeOption(words, "--get").value_or("");
    helper::limitToPrinted(words, path);
    if (words.empty()) {
        return false;
    }
    words.erase(words.begin());
    if (const auto arguments = attempt(
            [&] { return helper::argumentsIn(words, [](const std::string& file) { return file; }); })) {
        // No word is lost, and none is changed on its way through JSON.
        expect(arguments->members().size() == words.size());
        for (const Json::Member& argument : arguments->members()) {
            expect(isUtf8(argument.second.str()));
        }
    }
    const auto part = attempt([&] { return helper::partOf(result, path); });
    expect(part.value_or("").size() <= result.dump().size());
    return part.has_value();
}

FUZZ(typed_command, R"(sh -c 'echo "a"' b\ c "d\"\$\e" '' )") {
    const QString typed = QString::fromUtf8(input.data(), std::ssize(input));
    const auto words = gui::splitWords(typed);
    for (const QStringList& list : {words.value_or(QStringList()), typed.split('|')}) {
        expect(gui::splitWords(gui::joinWords(list)) == list);
    }
    return words.has_value();
}

/// A stranger's recording, as `verify` passes it on to the window.
FUZZ(cast_reader, R"({"version":2}
[0.1,"o","a\u001b[31m\u00e9\r\n"]
[0.2,"r","80x24"]
[0.3,"o","\u001b]0;title\u0007b"]
[0.4,"o)") {
    const std::string text = sameInPieces(input, [](const Pieces& pieces) {
        printed().clear();
        cli::BundleFrames frames;
        for (const Input piece : pieces) {
            frames.reader()(bundle::transcriptName, piece, 0);
        }
        frames.finish({}, {});
        rpc::Decoder decoder;
        decoder.feed(printed());
        std::string all;
        while (const auto message = decoder.next()) {
            all += message->body;
        }
        return all;
    });
    expect(isHarmless(text, "\n\t"));
    return text.starts_with('a');
}

} // namespace
} // namespace nodgate::fuzz

// In place of app/cli/output.cpp.
namespace nodgate::cli {

void print(std::string_view text) {
    fuzz::printed() += text;
}

void printTable(const std::vector<std::vector<std::string>>& rows) {
    for (const std::vector<std::string>& row : rows) {
        print(join(row, " ") + '\n');
    }
}

} // namespace nodgate::cli
