#include "app/broker/token_request.h"

#include "core/base/error.h"
#include "core/webclient/client.h"

#include <algorithm>

namespace nodgate::broker {
namespace {

constexpr std::size_t largestScript = std::size_t{128} << 20;
constexpr long requestSeconds = 30;

/// Only a code such as invalid_grant is repeated: any other text of the reply might hold a token.
std::string errorCodeOf(const Json& reply) {
    const std::string& code = reply["error"].isString() ? reply["error"].str() : reply["error"]["code"].str();
    const bool plain = !code.empty() && code.size() < 40 &&
                       code.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == std::string::npos;
    return plain ? " (" + code + ")" : "";
}

bool isHeaderText(const std::string& text) {
    return !text.empty() &&
           std::ranges::all_of(text, [](unsigned char byte) { return byte > ' ' && byte < 0x7F; });
}

} // namespace

std::string clientSecretOf(const fs::path& program, const std::string& before) {
    std::error_code missing;
    const fs::path folder = fs::canonical(program, missing).parent_path();
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing)) {
        if (entry.path().extension() != ".js" || !entry.is_regular_file() ||
            entry.file_size() > largestScript) {
            continue;
        }
        const std::string script = readFile(entry.path(), largestScript);
        if (const std::size_t at = script.find(before); at != std::string::npos) {
            const std::size_t start = at + before.size();
            return script.substr(start, script.find_first_of("\"'\n", start) - start);
        }
    }
    throw refused("the OAuth client is in no script beside " + program.string());
}

Json requestTokens(const agents::Refresh& refresh, const Json& fields, const Json& route) {
    webclient::Client client(route, requestSeconds);
    const std::string type = refresh.form ? "application/x-www-form-urlencoded" : "application/json";
    webclient::Reply answer;
    try {
        answer = client.post(refresh.url, {"Content-Type: " + type},
                             refresh.form ? client.form(fields) : fields.dump());
    } catch (const Error& error) {
        throw refused(refresh.url + " cannot be reached: " + error.what());
    }
    const int status = answer.status;
    Json reply = std::move(answer.body);
    if (status != 200 || !isHeaderText(reply["access_token"].str())) {
        const std::string cause =
            refresh.url + " answered " + std::to_string(status) + errorCodeOf(reply) + " with no token";
        if (status == 400 || status == 401) {
            throw Rejection(cause);
        }
        throw refused(cause);
    }
    return reply;
}

} // namespace nodgate::broker
