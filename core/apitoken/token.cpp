#include "core/apitoken/token.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <sodium.h>

namespace nodgate::api {
namespace {

constexpr std::string_view prefix = "nodgate1_"; // The digit is the format's version.
constexpr std::size_t randomBytes = 32;
constexpr const char* remedy = "`nodgate api token --rotate` makes a new one.";

} // namespace

std::string Token::read() const {
    std::error_code missing;
    const fs::file_status status = fs::symlink_status(m_file, missing);
    if (!fs::is_regular_file(status)) {
        throw refused("the API's token " + m_file.string() + " is missing", remedy);
    }
    if ((status.permissions() & (fs::perms::group_all | fs::perms::others_all)) != fs::perms::none) {
        throw refused("the API's token " + m_file.string() + " is open to other users", remedy);
    }
    std::string token(trimmed(cleanText(readFile(m_file, 4096))));
    if (!token.starts_with(prefix) || token.size() != prefix.size() + 2 * randomBytes) {
        throw refused("the API's token " + m_file.string() + " is damaged", remedy);
    }
    return token;
}

std::string Token::readOrMake() const {
    return fs::exists(fs::symlink_status(m_file)) ? read() : rotate();
}

std::string Token::rotate() const {
    std::string token = std::string(prefix) + randomHex(randomBytes);
    writeFileAtomically(m_file, token + "\n");
    return token;
}

bool Token::matches(std::string_view offered) const {
    const std::string token = read();
    return offered.size() == token.size() && sodium_memcmp(offered.data(), token.data(), token.size()) == 0;
}

} // namespace nodgate::api
