#pragma once

#include "tests/harness/home.h"

#include <fstream>

namespace nodgate::test {

/// The daemon's children of the moment, ended or not, by the names of their programs.
inline std::multimap<std::string, pid_t> workersOf(const Home& home) {
    const std::string daemon = std::to_string(home.daemon());
    std::multimap<std::string, pid_t> workers;
    std::ifstream children(fs::path("/proc") / daemon / "task" / daemon / "children");
    for (pid_t child = 0; children >> child;) {
        // It may have been reaped since the list was read.
        if (std::string name; std::ifstream("/proc/" + std::to_string(child) + "/comm") >> name) {
            workers.emplace(name, child);
        }
    }
    return workers;
}

} // namespace nodgate::test
