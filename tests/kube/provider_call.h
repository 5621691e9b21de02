#pragma once

#include "runtimes/provider/messages.h"
#include "tests/harness/cluster.h"

#include <future>

namespace nodgate::test {

/// `nodgate-provider WORDS...` as the cluster's user.
inline Command providerCommand(const std::map<std::string, std::string>& environment,
                               std::vector<std::string> words, std::string input = {}) {
    words.insert(words.begin(), program("nodgate-provider"));
    return {.arguments = std::move(words),
            .input = std::move(input),
            .environment = environment,
            .timeoutMs = 180'000};
}

/// Starts the command now, so that tests which mostly wait do so side by side.
inline std::shared_future<Outcome> inBackground(const Command& command) {
    return std::async(std::launch::async, [command] { return execute(command); });
}

} // namespace nodgate::test
