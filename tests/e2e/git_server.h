#pragma once

#include "core/base/text.h"
#include "core/localserver/server.h"
#include "tests/support/process.h"

namespace nodgate::test {

/// Answers with git's own server program, which lets anyone fetch from and push to the repositories
/// below `root`.
inline void serveGit(const fs::path& root, const localserver::Request& request,
                     localserver::Responder& responder) {
    const std::vector<std::string> target = split(request.target + "?", '?');
    const std::string reply =
        execute({.arguments = {"git", "http-backend"},
                 .input = request.body,
                 .environment = {{"GIT_PROJECT_ROOT", root},
                                 {"GIT_HTTP_EXPORT_ALL", "1"},
                                 {"REMOTE_USER", "agent"},
                                 {"REQUEST_METHOD", request.method},
                                 {"PATH_INFO", target[0]},
                                 {"QUERY_STRING", target[1]},
                                 {"CONTENT_TYPE", request.header("Content-Type")},
                                 {"HTTP_CONTENT_ENCODING", request.header("Content-Encoding")},
                                 {"GIT_PROTOCOL", request.header("Git-Protocol")}}})
            .out;
    const std::size_t body = reply.find("\r\n\r\n") + 4;
    responder.raw("HTTP/1.1 200 OK\r\nContent-Length: " + std::to_string(reply.size() - body) + "\r\n" +
                  reply);
}

} // namespace nodgate::test
