#include "tests/bench/conversations.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/json.h"

#include <algorithm>

namespace nodgate::bench {
namespace {

Json turnOf(std::string_view role, const Json& part) {
    return Json::object({{"role", role}, {"content", Json::array({part})}});
}

} // namespace

std::vector<std::string> conversations() {
    constexpr std::size_t wanted = 100;
    constexpr std::size_t bodyBytes = 60'000;
    std::vector<fs::path> files;
    for (const char* folder : {"/usr/include/c++", "/usr/include/linux"}) {
        for (const auto& entry : fs::recursive_directory_iterator(folder)) {
            if (entry.is_regular_file()) {
                files.push_back(entry.path());
            }
        }
    }
    std::ranges::sort(files, {}, &fs::path::filename);

    std::vector<std::string> bodies;
    Json messages = Json::array();
    for (auto file = files.begin(); file != files.end() && bodies.size() < wanted; ++file) {
        const std::string id = "toolu_" + std::to_string(file - files.begin());
        const std::size_t room = std::min<std::size_t>(bodyBytes - messages.dump().size(), 12'000);
        messages.push(
            turnOf("assistant", Json::object({{"type", "tool_use"},
                                              {"id", id},
                                              {"name", "Read"},
                                              {"input", Json::object({{"path", file->string()}})}})));
        messages.push(turnOf("user", Json::object({{"type", "tool_result"},
                                                   {"tool_use_id", id},
                                                   {"content", readFile(*file, 64 << 20).substr(0, room)}})));
        if (messages.dump().size() >= bodyBytes) {
            bodies.push_back(Json::object({{"model", "bench"},
                                           {"max_tokens", 4096},
                                           {"messages", std::exchange(messages, Json::array())}})
                                 .dump());
        }
    }
    if (bodies.size() < wanted) {
        throw refused("/usr/include has too little source", "Install the package g++.");
    }
    return bodies;
}

} // namespace nodgate::bench
