#include "runtimes/hosted/connect.h"

#include "core/base/digest.h"

#include <arpa/inet.h>

#include <cstring>

namespace nodgate::hosted {
namespace {

constexpr std::size_t envelopeHead = 5;
constexpr char endOfStream = 2;

} // namespace

std::string enveloped(const std::string& text) {
    const std::uint32_t size = htonl(static_cast<std::uint32_t>(text.size()));
    return std::string(1, '\0').append(reinterpret_cast<const char*>(&size), sizeof size) + text;
}

bool ConnectReader::feed(std::string_view bytes, const std::function<bool(const Json&)>& take) {
    for (m_held += bytes; m_held.size() >= envelopeHead;) {
        std::uint32_t size = 0;
        std::memcpy(&size, &m_held[1], sizeof size);
        size = ntohl(size);
        if (size > largestEvent) {
            throw refused("the sandbox's daemon does not answer in the Connect protocol");
        }
        if (m_held.size() < envelopeHead + size) {
            break;
        }
        const Json message = jsonOrNull(std::string_view(m_held).substr(envelopeHead, size));
        if ((m_held[0] & endOfStream) != 0 && message.has("error")) {
            throw cannotStart("the sandbox's daemon has refused: " +
                                  m_account.clean(message["error"]["message"].str()),
                              "Use a template that has sh, and rebuild it if it is old.");
        }
        m_held.erase(0, envelopeHead + size);
        if (!take(message["event"])) {
            return false;
        }
    }
    return true;
}

std::string outputIn(const Json& event) {
    const std::optional<std::string> bytes =
        fromBase64(event["data"]["stdout"].str() + event["data"]["stderr"].str());
    if (!bytes) {
        throw refused("the sandbox's daemon has sent output that is not base64");
    }
    return *bytes;
}

} // namespace nodgate::hosted
