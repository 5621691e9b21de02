#include "core/operations/form.h"

#include "core/base/text.h"

#include <algorithm>
#include <charconv>

namespace nodgate::operations {

std::string percentDecoded(std::string_view text) {
    std::string out;
    for (std::size_t at = 0; at < text.size(); ++at) {
        unsigned char byte = 0;
        const char* digits = text.data() + at + 1;
        if (text[at] == '%' && at + 2 < text.size() &&
            std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
            out += static_cast<char>(byte);
            at += 2;
        } else {
            out += text[at];
        }
    }
    return out;
}

std::vector<Parameter> readForm(std::string_view text, std::string_view separators) {
    const auto decoded = [](std::string_view part) { return percentDecoded(replaced(part, "+", " ")); };
    std::vector<Parameter> parameters;
    while (!text.empty()) {
        const std::string_view pair = text.substr(0, text.find_first_of(separators));
        const std::string_view name = pair.substr(0, pair.find('='));
        if (!pair.empty()) {
            parameters.push_back(
                {decoded(name), decoded(pair.substr(std::min(name.size() + 1, pair.size())))});
        }
        text.remove_prefix(std::min(pair.size() + 1, text.size()));
    }
    return parameters;
}

std::string_view queryOf(const Url& url) {
    return std::string_view(url.target).substr(std::min(url.path().size() + 1, url.target.size()));
}

bool headerMentions(const std::vector<Header>& headers, std::string_view name, std::string_view word) {
    return std::ranges::any_of(headers, [&](const Header& header) {
        return equalsIgnoringCase(header.name, name) && toLower(header.value).find(word) != std::string::npos;
    });
}

} // namespace nodgate::operations
