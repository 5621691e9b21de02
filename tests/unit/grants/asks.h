#pragma once

#include "core/grants/book.h"
#include "core/grants/claim.h"
#include "core/policy/policy.h"
#include "tests/support/test.h"

namespace nodgate::test {

/// What a gate sends where `rule` asks.
inline Json httpAsk(const std::string& method, const std::string& path = "/",
                    const std::string& rule = "network.default") {
    return Json::object({{"kind", "http"},
                         {"method", method},
                         {"url", "https://api.test" + path},
                         {"host", "api.test:443"},
                         {"rule", rule},
                         {"digest", method + path}});
}

inline grants::Grant repoGrant(const grants::Terms& terms, std::vector<std::string> repos = {"/a"}) {
    return {.scope = grants::Scope::Repo, .terms = terms, .run = "first", .repos = std::move(repos)};
}

} // namespace nodgate::test
