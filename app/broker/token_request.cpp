#include "app/broker/token_request.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/tls/connector.h"

#include <curl/curl.h>

#include <algorithm>

namespace nodgate::broker {
namespace {

constexpr std::size_t largestTokenReply = 1 << 20;
constexpr std::size_t largestScript = std::size_t{128} << 20;
constexpr long requestSeconds = 30;

using CurlList = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

std::size_t collect(char* bytes, std::size_t /*one*/, std::size_t size, void* target) {
    return static_cast<std::string*>(target)->append(bytes, size).size() > largestTokenReply ? 0 : size;
}

std::string formOf(CURL* curl, const Json& fields) {
    std::string form;
    for (const auto& [name, value] : fields.members()) {
        const std::unique_ptr<char, decltype(&curl_free)> escaped(
            curl_easy_escape(curl, value.str().c_str(), 0), curl_free);
        form.append(form.empty() ? "" : "&").append(name).append("=").append(escaped.get());
    }
    return form;
}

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
    const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl(curl_easy_init(), curl_easy_cleanup);
    const auto set = [&curl](CURLoption option, auto value) {
        if (!curl || curl_easy_setopt(curl.get(), option, value) != CURLE_OK) {
            throw refused("libcurl lacks the option " + std::to_string(option));
        }
    };
    set(CURLOPT_URL, refresh.url.c_str());
    const std::string body = refresh.form ? formOf(curl.get(), fields) : fields.dump();
    const CurlList headers(curl_slist_append(nullptr, refresh.form
                                                          ? "Content-Type: application/x-www-form-urlencoded"
                                                          : "Content-Type: application/json"),
                           curl_slist_free_all);
    set(CURLOPT_POSTFIELDS, body.c_str());
    set(CURLOPT_HTTPHEADER, headers.get());
    set(CURLOPT_USERAGENT, "nodgate/" NODGATE_VERSION);
    set(CURLOPT_TIMEOUT, requestSeconds);

    const CurlList detour(curl_slist_append(nullptr, ("::" + route["connect_to"].str()).c_str()),
                          curl_slist_free_all);
    if (!route["connect_to"].str().empty()) {
        set(CURLOPT_CONNECT_TO, detour.get());
    }
    set(CURLOPT_PROXY, route["proxy"].str().c_str());
    const std::string login = fromBase64(route["proxy_login"].str()).value_or("");
    if (!login.empty()) {
        const std::size_t colon = std::min(login.find(':'), login.size());
        set(CURLOPT_PROXYUSERNAME, login.substr(0, colon).c_str());
        set(CURLOPT_PROXYPASSWORD, login.substr(std::min(colon + 1, login.size())).c_str());
    }

    // The roots are the gate's: the given ones, and OpenSSL's folder and file.
    const std::vector<std::string> system = tls::Connector::systemRootPaths();
    std::error_code missing;
    std::string roots =
        route["trust"].str() + "\n" +
        (fs::is_regular_file(system.back(), missing) ? readFile(system.back(), 16 << 20) : "");
    curl_blob blob{roots.data(), roots.size(), CURL_BLOB_NOCOPY};
    if (!trimmed(roots).empty()) {
        set(CURLOPT_CAINFO_BLOB, &blob);
    }
    set(CURLOPT_CAPATH, system.front().c_str());

    std::string text;
    set(CURLOPT_WRITEFUNCTION, collect);
    set(CURLOPT_WRITEDATA, &text);
    if (const CURLcode result = curl_easy_perform(curl.get()); result != CURLE_OK) {
        throw refused(refresh.url + " cannot be reached: " + curl_easy_strerror(result));
    }
    long status = 0;
    curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &status);
    Json reply;
    try {
        reply = Json::parse(text);
    } catch (const Error&) {
        reply = {};
    }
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
