#include "core/base/jsonc.h"

#include <algorithm>

namespace nodgate {
namespace {

/// Where the string that opens at `at` ends.
std::size_t pastString(const std::string& text, std::size_t at) {
    for (++at; at < text.size() && text[at] != '"'; ++at) {
        at += text[at] == '\\' ? 1 : 0;
    }
    return at + 1;
}

/// Where the comment that opens at `at` ends; `at` itself where there is none, or it is never closed.
std::size_t pastComment(const std::string& text, std::size_t at) {
    if (text.compare(at, 2, "//") == 0) {
        return std::min(text.find('\n', at), text.size());
    }
    const std::size_t close = text.compare(at, 2, "/*") == 0 ? text.find("*/", at + 2) : std::string::npos;
    return close == std::string::npos ? at : close + 2;
}

} // namespace

std::string withoutComments(std::string text) {
    std::size_t last = 0; // The last byte that is neither space nor comment.
    for (std::size_t at = 0; at < text.size();) {
        const char byte = text[at];
        if (const std::size_t end = pastComment(text, at); end > at) {
            text.replace(at, end - at, end - at, ' ');
            at = end;
        } else if (byte == '/') {
            break; // Malformed, as the parser will say.
        } else if (byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r') {
            ++at;
        } else {
            if ((byte == '}' || byte == ']') && text[last] == ',') {
                text[last] = ' ';
            }
            last = at;
            at = byte == '"' ? pastString(text, at) : at + 1;
        }
    }
    return text;
}

} // namespace nodgate
