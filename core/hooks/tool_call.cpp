#include "core/hooks/tool_call.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/hooks/wire.h"

#include <algorithm>

namespace nodgate::hooks {
namespace {

/// The member that a field such as "mcp_context.server_name" names; null where there is no field.
const Json& at(const Json& object, const Json& field) {
    static const Json none;
    const Json* value = field.isString() ? &object : &none;
    for (const std::string& key : split(field.str(), '.')) {
        value = &(*value)[key];
    }
    return *value;
}

/// Agents trim a patch's headers of all that Unicode calls a space.
std::string_view withoutSpaces(std::string_view text) {
    constexpr std::u32string_view spaces =
        U" \t\n\v\f\r\u0085\u00A0\u1680\u2028\u2029\u202F\u205F\u3000\uFEFF";
    std::size_t first = text.size();
    std::size_t end = text.size();
    for (std::size_t next = 0; next < text.size();) {
        const CodePoint letter = decodeUtf8(text.substr(next));
        if (spaces.find(letter.value) == std::u32string_view::npos &&
            (letter.value < U'\u2000' || letter.value > U'\u200A')) {
            first = std::min(first, next);
            end = next + letter.length;
        }
        next += letter.length;
    }
    return text.substr(first, end - first);
}

std::vector<std::string> pathsInPatch(std::string_view patch) {
    std::vector<std::string> paths;
    for (const std::string& line : split(patch, '\n')) {
        const std::string_view header = withoutSpaces(line);
        for (const std::string_view mark :
             {"*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"}) {
            if (header.starts_with(mark)) {
                paths.emplace_back(withoutSpaces(header.substr(mark.size())));
            }
        }
    }
    return paths;
}

std::string marked(const char* mark, const Json& text) {
    return text.str().empty() ? "" : mark + replaced(text.str(), "\n", std::string("\n") + mark) + "\n";
}

Action readEdit(const std::string& tool, const Json& fields, const Json& arguments, const fs::path& cwd,
                const std::vector<std::string>& roots) {
    FileEdit edit;
    if (fields.has("patch")) {
        edit.change = at(arguments, fields["patch"]).str();
        edit.paths = pathsInPatch(edit.change);
    } else {
        const Json& text = at(arguments, fields["new"]);
        edit.paths = {at(arguments, fields["path"]).str()};
        edit.change = !text.isString()    ? arguments.dump()
                      : fields.has("old") ? marked("-", at(arguments, fields["old"])) + marked("+", text)
                                          : text.str();
    }
    if (edit.paths.empty() || std::ranges::count(edit.paths, "") > 0) {
        return Unparsed{"A call of " + tool + " names no file: " + arguments.dump()};
    }
    for (std::string& path : edit.paths) {
        const fs::path whole = (cwd / path).lexically_normal();
        path = whole;
        for (const std::string& root : roots) {
            if (isWithin(whole, root)) {
                path = whole.lexically_relative(root);
                break;
            }
        }
    }
    return edit;
}

/// A tool that the profile does not know counts as one of a server with the agent's name.
McpMessages readOtherTool(const Json& format, const Json& input, std::string tool, const Json& arguments) {
    const Json& mcp = format["mcp"];
    const std::string& prefix = mcp["prefix"].str();
    const std::string& separator = mcp["separator"].str();
    const std::size_t cut = separator.empty() || !tool.starts_with(prefix)
                                ? std::string::npos
                                : tool.find(separator, prefix.size() + 1);
    std::string server = format["agent"].str();
    if (at(input, mcp["server"]).isString() && at(input, mcp["tool"]).isString()) {
        server = at(input, mcp["server"]).str();
        tool = at(input, mcp["tool"]).str();
    } else if (cut != std::string::npos) {
        server = tool.substr(prefix.size(), cut - prefix.size());
        tool.erase(0, cut + separator.size());
    }
    const Json params =
        Json::object({{"name", tool},
                      {"arguments", arguments.isObject() ? arguments
                                    : arguments.isNull() ? Json::object()
                                                         : Json::object({{"input", arguments}})}});
    return {
        server,
        {Json::object({{"jsonrpc", "2.0"}, {"id", "hook"}, {"method", "tools/call"}, {"params", params}})},
        McpMessages::Sender::Client};
}

} // namespace

ToolCall readToolCall(const Json& format, const std::vector<std::string>& roots, std::string_view text) {
    const Json input = Json::parse(text);
    const std::string& tool = at(input, format["input"]["tool"]).str();
    if (tool.empty()) {
        throw badInput("it names no tool");
    }
    if (std::ranges::count(format["pass"].toStrings(), tool) > 0) {
        return {};
    }
    const Json& arguments = at(input, format["input"]["arguments"]);
    const Json& fields = format[format["shell"].has(tool) ? "shell" : "edit"][tool];
    fs::path cwd = roots.empty() ? "/" : roots.front();
    for (const Json* step : {&at(input, format["input"]["cwd"]), &at(arguments, fields["cwd"])}) {
        cwd = step->str().empty() ? cwd : (cwd / step->str()).lexically_normal();
    }
    const std::string& id = at(input, format["input"]["id"]).str();
    if (fields.isNull()) {
        return {readOtherTool(format, input, tool, arguments), cwd, id};
    }
    if (!fields.has("command")) {
        return {readEdit(tool, fields, arguments, cwd, roots), cwd, id};
    }
    if (const Json& command = at(arguments, fields["command"]); command.isString()) {
        return {CommandLine{command.str()}, cwd, id};
    }
    return {Unparsed{"A call of " + tool + " holds no command: " + arguments.dump()}, cwd, id};
}

Reply allowing(const Json& format, bool approved) {
    const Json& replies = format["replies"];
    return {0, replies[approved && replies.has("approved") ? "approved" : "allow"].str()};
}

Reply denying(const Json& format, std::string_view reason) {
    const Json& reply = format["replies"]["deny"];
    if (reply.str().empty()) {
        return {blockStatus, std::string(reason)};
    }
    return {0, replaced(reply.str(), "\"{reason}\"", Json(reason).dump())};
}

} // namespace nodgate::hooks
