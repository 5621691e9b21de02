#include "core/http/message.h"

#include "core/base/text.h"

#include <boost/beast/http/status.hpp>

#include <charconv>

namespace nodgate::http {

const std::string* findHeader(const Headers& headers, std::string_view name) {
    for (const Header& header : headers) {
        if (equalsIgnoringCase(header.name, name)) {
            return &header.value;
        }
    }
    return nullptr;
}

std::vector<std::string> listedIn(const Headers& headers, std::string_view name) {
    std::vector<std::string> items;
    for (const Header& header : headers) {
        if (!equalsIgnoringCase(header.name, name)) {
            continue;
        }
        for (const std::string& item : split(header.value, ',')) {
            if (!trimmed(item).empty()) {
                items.push_back(toLower(trimmed(item)));
            }
        }
    }
    return items;
}

void appendStatusLine(std::string& out, int status, std::string_view reason) {
    namespace beast = boost::beast::http;
    if (reason.empty()) {
        const beast::status known = beast::int_to_status(static_cast<unsigned>(status));
        reason = known == beast::status::unknown ? "Unknown" : beast::obsolete_reason(known);
    }
    out.append("HTTP/1.1 ").append(std::to_string(status)).append(" ").append(reason).append("\r\n");
}

void appendHeader(std::string& out, std::string_view name, std::string_view value) {
    out.append(name).append(": ").append(value).append("\r\n");
}

void appendChunk(std::string& out, std::string_view bytes) {
    if (!bytes.empty()) {
        std::array<char, 16> size{};
        const char* end = std::to_chars(size.data(), size.data() + size.size(), bytes.size(), 16).ptr;
        out.append(std::string_view(size.data(), end)).append("\r\n").append(bytes).append("\r\n");
    }
}

} // namespace nodgate::http
