#include "core/operations/git.h"

#include "core/base/text.h"
#include "core/operations/form.h"

#include <algorithm>
#include <charconv>

namespace nodgate::operations {
namespace {

/// Takes one pkt-line off `bytes`. A flush is an empty line; nothing where the framing is broken.
std::optional<std::string_view> takePacket(std::string_view& bytes) {
    constexpr std::size_t prefix = 4;
    std::size_t length = 0;
    if (bytes.size() < prefix ||
        std::from_chars(bytes.data(), bytes.data() + prefix, length, 16).ptr != bytes.data() + prefix) {
        return std::nullopt;
    }
    if (length == 0) {
        return "";
    }
    if (length <= prefix || length > bytes.size()) {
        return std::nullopt;
    }
    const std::string_view line = bytes.substr(prefix, length - prefix);
    bytes.remove_prefix(length);
    return line;
}

bool isObjectId(std::string_view text) {
    return (text.size() == 40 || text.size() == 64) &&
           text.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

/// Git refuses the other names, but a server that tidies them would reach another ref.
bool isPlainRef(std::string_view name) {
    const auto holds = [name](std::string_view part) { return name.find(part) != std::string_view::npos; };
    return name.starts_with("refs/") && name.size() <= 1024 && !name.ends_with('/') && !holds("..") &&
           !holds("//") && !holds("/.") && !holds("\\") &&
           std::ranges::none_of(name, [](unsigned char c) { return c <= ' '; });
}

/// Reads the commands "OLD NEW REF" up to the flush. A signed push has another form, and is not read.
std::optional<std::vector<std::string>> readPushedRefs(std::string_view body) {
    std::vector<std::string> refs;
    for (auto packet = takePacket(body); packet && refs.size() <= mostPushedRefs; packet = takePacket(body)) {
        if (packet->empty()) {
            return refs;
        }
        std::string_view line = packet->substr(0, packet->find('\0'));
        line.remove_suffix(line.ends_with('\n') ? 1 : 0);
        const std::vector<std::string> words = split(line, ' ');
        if (words.size() == 3 && isObjectId(words[0]) && isObjectId(words[1]) && isPlainRef(words[2])) {
            refs.push_back(words[2]);
        } else if (words.size() != 2 || words[0] != "shallow") {
            break;
        }
    }
    return std::nullopt;
}

bool mentionsService(const HttpRequest& request, std::string_view service) {
    const std::string target = toLower(percentDecoded(percentDecoded(request.url.target)));
    return target.find(service) != std::string::npos ||
           headerMentions(request.headers, "Content-Type", service);
}

bool isRegularGit(const HttpRequest& request, const std::string& service) {
    // Behind one of these, a server may not see the ending that makes this a git request.
    const std::string path = percentDecoded(percentDecoded(request.url.path()));
    if (path.find_first_of(std::string_view(";?#\0", 4)) != std::string::npos) {
        return false;
    }
    if (request.method == "GET") {
        return request.url.path().ends_with("/info/refs") && queryOf(request.url) == "service=" + service;
    }
    return request.method == "POST" && request.url.path().ends_with("/" + service) &&
           queryOf(request.url).empty();
}

} // namespace

std::optional<GitRequest> readGit(const HttpRequest& request, std::optional<std::string_view> body) {
    if (mentionsService(request, "git-receive-pack")) {
        GitRequest push{"push", isRegularGit(request, "git-receive-pack")};
        if (!request.body.empty()) {
            push.refs = body ? readPushedRefs(*body) : std::nullopt;
        }
        return push;
    }
    // With no service, "/info/refs" begins a fetch by the dumb protocol.
    if (mentionsService(request, "git-upload-pack") || mentionsService(request, "/info/refs")) {
        return GitRequest{"fetch", isRegularGit(request, "git-upload-pack")};
    }
    return std::nullopt;
}

} // namespace nodgate::operations
