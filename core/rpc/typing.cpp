#include "core/rpc/typing.h"

#include <chrono>
#include <thread>

namespace nodgate::rpc {
namespace {

using namespace std::chrono_literals;

bool echoes(const std::string& screen, const std::string& before, const std::string& text) {
    const std::string end = text.substr(text.size() - std::min<std::size_t>(text.size(), 4));
    return screen != before && screen.find(end) != std::string::npos;
}

} // namespace

void typeLine(Client& daemon, const std::string& name, const std::string& text) {
    const Json run = Json::object({{"run", name}});
    const std::string before = daemon.call("terminal.text", run).body;
    daemon.call("terminal.write", run, text);
    // Agents take an Enter that they read together with text for part of a paste, so it waits for the echo.
    const auto deadline = std::chrono::steady_clock::now() + 2s;
    while (!text.empty() && std::chrono::steady_clock::now() < deadline &&
           !echoes(daemon.call("terminal.text", run).body, before, text)) {
        std::this_thread::sleep_for(20ms);
    }
    std::this_thread::sleep_for(150ms);
    daemon.call("terminal.write", run, "\r");
}

} // namespace nodgate::rpc
