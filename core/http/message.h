#pragma once

#include "core/model/action.h"

namespace nodgate::http {

using Headers = std::vector<Header>;

/// A request's or a response's start line and headers.
struct Head {
    std::string method;
    std::string target;
    int status = 0;
    std::string reason;
    Headers headers;
    bool http11 = true;
    bool keepAlive = true;
    bool hasBody = false;
    std::optional<std::uint64_t> contentLength;
};

/// The value of the first header with this name, in any letter case; null where there is none.
const std::string* findHeader(const Headers& headers, std::string_view name);
/// The lower-case items of every header with this name, taken as comma-separated lists.
std::vector<std::string> listedIn(const Headers& headers, std::string_view name);

/// Appends "HTTP/1.1 STATUS REASON"; with no `reason`, the usual one.
void appendStatusLine(std::string& out, int status, std::string_view reason = {});
void appendHeader(std::string& out, std::string_view name, std::string_view value);
/// Appends nothing for no bytes, since an empty chunk ends the body.
void appendChunk(std::string& out, std::string_view bytes);
constexpr std::string_view lastChunk = "0\r\n\r\n";

} // namespace nodgate::http
