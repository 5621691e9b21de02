#pragma once

#include "core/model/action.h"

namespace nodgate::operations {

constexpr std::size_t mostPushedRefs = 10'000;

/// A request of git's smart HTTP protocol.
struct GitRequest {
    std::string operation; ///< "fetch" or "push".
    /// It is written as git writes it. Otherwise a server may or may not take it for git.
    bool regular = false;
    /// What a push creates, moves or deletes; none in the requests that prepare a push.
    /// Absent where the commands cannot be read, so that it may be any ref.
    std::optional<std::vector<std::string>> refs = std::vector<std::string>();
};

/// `body` is the request's body, decompressed; absent where that failed.
std::optional<GitRequest> readGit(const HttpRequest& request, std::optional<std::string_view> body);

} // namespace nodgate::operations
