#include "runtimes/helper/tools.h"

#include "core/base/files.h"
#include "core/base/pipes.h"
#include "core/base/text.h"
#include "core/toolserver/wire.h"
#include "runtimes/helper/tool_link.h"
#include "runtimes/helper/tool_words.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>

namespace nodgate::helper {
namespace {

constexpr const char* toolsUsage = R"(Inside a run, nodgate has two commands:

  nodgate mcp serve
      The run's tools, as an MCP server on standard input and output.
  nodgate mcp call [TOOL [NAME=VALUE | NAME@FILE]... [--get PATH]]
      Calls one tool and prints its result as JSON, or lists the tools. The file - is standard
      input. --get prints one part of the result, such as messages.0.text.
)";

pollfd watching(const ToolLink& gate) {
    return {gate.fd(), static_cast<short>(gate.wantsToWrite() ? POLLIN | POLLOUT : POLLIN), 0};
}

/// False at the end of the input.
bool readInput(std::string& bytes) {
    std::array<char, 65536> buffer{};
    const ssize_t count = ::read(STDIN_FILENO, buffer.data(), buffer.size());
    bytes.append(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
}

int serveTools(const Json& address) {
    ToolLink gate(address, [](const std::string& line) { writeAll(STDOUT_FILENO, line); });
    toolserver::Lines lines;
    for (bool reading = true; reading || gate.fd() >= 0;) {
        std::array watched{pollfd{reading && !gate.wantsToWrite() ? STDIN_FILENO : -1, POLLIN, 0},
                           watching(gate), pollfd{STDOUT_FILENO, 0, 0}};
        ::poll(watched.data(), watched.size(), -1);
        if (watched[2].revents != 0) {
            break; // Nobody would read a message, so none may be taken from the mailbox.
        }
        if (watched[1].revents != 0) {
            gate.advance();
        }
        if (std::string bytes; watched[0].revents != 0) {
            reading = readInput(bytes);
            lines.feed(reading ? bytes : "\n");
            while (const auto line = lines.next()) {
                gate.send(*line);
            }
            if (!reading) {
                gate.leave();
            }
        }
    }
    return 0;
}

std::string contentOf(const std::string& file) {
    if (file != "-") {
        allowWaitingForPipes();
        return readFile(file, toolserver::maxLineBytes);
    }
    std::string bytes;
    while (bytes.size() <= toolserver::maxLineBytes && readInput(bytes)) {
    }
    return bytes;
}

Json resultOf(const Json& address, const char* method, const Json& params) {
    Json reply;
    ToolLink gate(address, [&reply](const std::string& line) { reply = Json::parse(line); });
    gate.send(Json::object({{"jsonrpc", "2.0"}, {"id", 1}, {"method", method}, {"params", params}}).dump());
    while (reply.isNull()) {
        pollfd watched = watching(gate);
        ::poll(&watched, 1, -1);
        gate.advance();
    }
    if (const Json& error = reply["error"]; !error.isNull()) {
        throw gate.fd() < 0 ? refused(error["message"].str()) : badInput(error["message"].str());
    }
    return reply["result"];
}

int callTool(const Json& address, std::vector<std::string> words) {
    const std::optional<std::string> path = takeOption(words, "--get");
    limitToPrinted(words, path.value_or(""));
    const Json outcome =
        words.empty()
            ? Json::object({{"structuredContent", resultOf(address, "tools/list", Json::object())}})
            : resultOf(
                  address, "tools/call",
                  Json::object({{"name", words.front()},
                                {"arguments", argumentsIn({words.begin() + 1, words.end()}, contentOf)}}));
    const Json& result = outcome["structuredContent"];
    if (result.has("error")) {
        throw Error(static_cast<Error::Kind>(result["status"].integer(1)), result["error"].str(),
                    result["remedy"].str());
    }
    // A pipe gets the exact text. A terminal would obey the escapes that another run put in it.
    const std::string text = path ? partOf(result, *path) : result.dump();
    writeAll(STDOUT_FILENO, (::isatty(STDOUT_FILENO) == 1 ? revealed(text, Layout::KeepLines) : text) +
                                (text.ends_with('\n') ? "" : "\n"));
    return outcome["isError"].boolean() ? 1 : 0;
}

} // namespace

int runTools(std::vector<std::string> words) {
    try {
        const std::string file = takeOption(words, "--gate").value_or(toolserver::addressInside);
        const bool serves = words == std::vector<std::string>{"mcp", "serve"};
        const bool calls = words.size() >= 2 && words[0] == "mcp" && words[1] == "call";
        if (const bool helps = std::ranges::count(words, "--help") > 0; helps || (!serves && !calls)) {
            writeAll(helps ? STDOUT_FILENO : STDERR_FILENO, toolsUsage);
            return helps ? 0 : static_cast<int>(Error::Kind::BadInput);
        }
        const Json address = Json::parse(readFile(file, 1 << 20));
        return serves ? serveTools(address) : callTool(address, {words.begin() + 2, words.end()});
    } catch (const std::exception& exception) {
        const Error error = asError(exception);
        std::ignore = std::fprintf(stderr, "nodgate: %s\n", revealed(describe(error)).c_str());
        return static_cast<int>(error.kind());
    }
}

} // namespace nodgate::helper
