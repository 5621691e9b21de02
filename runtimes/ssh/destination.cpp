#include "runtimes/ssh/destination.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>

namespace nodgate::ssh {
namespace {

bool isName(std::string_view word, std::string_view marks) {
    return !word.empty() && word.front() != '-' && std::ranges::all_of(word, [marks](char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) != 0 || marks.find(letter) != marks.npos;
    });
}

Error malformed(const std::string& why) {
    return badInput("the ssh:// target " + why,
                    "Write ssh://[USER@]HOST[:PORT], and put anything else under a Host in ~/.ssh/config.");
}

} // namespace

Destination Destination::parse(std::string_view place) {
    Destination destination;
    if (place.ends_with('/')) {
        place.remove_suffix(1);
    }
    if (const std::size_t at = place.rfind('@'); at != place.npos) {
        destination.user = place.substr(0, at);
        place.remove_prefix(at + 1);
        if (destination.user.find(':') != std::string::npos) {
            throw badInput("the ssh:// target holds a password", "Leave it out, and log in with a key.");
        }
        if (!isName(destination.user, "._-+@")) {
            throw malformed("has no usable user before \"@\"");
        }
    }
    const bool bracketed = place.starts_with('[') && place.find(']') != place.npos;
    const std::size_t end = bracketed ? place.find(']') + 1 : std::min(place.find(':'), place.size());
    destination.host = bracketed ? place.substr(1, end - 2) : place.substr(0, end);
    if (!isName(destination.host, bracketed ? ".:" : "._-")) {
        throw malformed("has no usable host");
    }
    if (end < place.size()) {
        const std::int64_t port = place[end] == ':' ? parseInteger(place.substr(end + 1)).value_or(0) : 0;
        if (port < 1 || port > 65535) {
            throw malformed("has something other than a port from 1 to 65535 after its host");
        }
        destination.port = std::to_string(port);
    }
    return destination;
}

std::vector<std::string> Destination::words() const {
    std::vector<std::string> all;
    if (!port.empty()) {
        all.insert(all.end(), {"-p", port});
    }
    if (!user.empty()) {
        all.insert(all.end(), {"-l", user});
    }
    all.push_back(host);
    return all;
}

} // namespace nodgate::ssh
