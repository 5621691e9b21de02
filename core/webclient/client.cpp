#include "core/webclient/client.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/tls/connector.h"

#include <curl/curl.h>

#include <algorithm>

namespace nodgate::webclient {
namespace {

constexpr std::size_t largestReply = 1 << 20;

std::size_t collect(char* bytes, std::size_t /*one*/, std::size_t size, void* target) {
    return static_cast<std::string*>(target)->append(bytes, size).size() > largestReply ? 0 : size;
}

std::shared_ptr<curl_slist> listOf(const std::vector<std::string>& lines) {
    curl_slist* list = nullptr;
    for (const std::string& line : lines) {
        list = curl_slist_append(list, line.c_str());
    }
    return {list, curl_slist_free_all};
}

template <typename Value>
void set(CURL* curl, CURLoption option, Value value) {
    if (curl == nullptr || curl_easy_setopt(curl, option, value) != CURLE_OK) {
        throw refused("libcurl lacks the option " + std::to_string(option));
    }
}

} // namespace

std::shared_ptr<void> followRoute(void* curl, const Json& route) {
    std::shared_ptr<curl_slist> detour;
    if (!route["connect_to"].str().empty()) {
        detour = listOf({"::" + route["connect_to"].str()});
        set(curl, CURLOPT_CONNECT_TO, detour.get());
    }
    set(curl, CURLOPT_PROXY, route["proxy"].str().c_str());
    const std::string login = fromBase64(route["proxy_login"].str()).value_or("");
    if (!login.empty()) {
        const std::size_t colon = std::min(login.find(':'), login.size());
        set(curl, CURLOPT_PROXYUSERNAME, login.substr(0, colon).c_str());
        set(curl, CURLOPT_PROXYPASSWORD, login.substr(std::min(colon + 1, login.size())).c_str());
    }

    // The roots are the gate's: the given ones, and OpenSSL's folder and file.
    const std::vector<std::string> system = tls::Connector::systemRootPaths();
    std::error_code missing;
    std::string roots =
        route["trust"].str() + "\n" +
        (fs::is_regular_file(system.back(), missing) ? readFile(system.back(), 16 << 20) : "");
    curl_blob blob{roots.data(), roots.size(), CURL_BLOB_COPY};
    if (!trimmed(roots).empty()) {
        set(curl, CURLOPT_CAINFO_BLOB, &blob);
    }
    set(curl, CURLOPT_CAPATH, system.front().c_str());
    return detour;
}

Client::Client(const Json& route, long timeoutSeconds) : m_curl(curl_easy_init(), curl_easy_cleanup) {
    set(m_curl.get(), CURLOPT_USERAGENT, "nodgate/" NODGATE_VERSION);
    set(m_curl.get(), CURLOPT_TIMEOUT, timeoutSeconds);
    set(m_curl.get(), CURLOPT_WRITEFUNCTION, collect);
    m_detour = followRoute(m_curl.get(), route);
}

Reply Client::post(const std::string& url, const std::vector<std::string>& headers, const std::string& body) {
    const std::shared_ptr<curl_slist> lines = listOf(headers);
    std::string text;
    set(m_curl.get(), CURLOPT_URL, url.c_str());
    set(m_curl.get(), CURLOPT_HTTPHEADER, lines.get());
    set(m_curl.get(), CURLOPT_POSTFIELDS, body.c_str());
    set(m_curl.get(), CURLOPT_WRITEDATA, &text);
    if (const CURLcode result = curl_easy_perform(m_curl.get()); result != CURLE_OK) {
        throw refused(text.size() > largestReply ? "its answer is larger than the limit of 1 MiB"
                                                 : curl_easy_strerror(result));
    }
    long status = 0;
    curl_off_t retryAfter = 0;
    curl_easy_getinfo(m_curl.get(), CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(m_curl.get(), CURLINFO_RETRY_AFTER, &retryAfter);
    Reply reply{.status = static_cast<int>(status), .retryAfterSeconds = retryAfter};
    try {
        reply.body = Json::parse(text);
    } catch (const Error&) {
        reply.body = {};
    }
    return reply;
}

std::string Client::form(const Json& fields) const {
    std::string text;
    for (const auto& [name, value] : fields.members()) {
        const std::unique_ptr<char, decltype(&curl_free)> escaped(
            curl_easy_escape(m_curl.get(), value.str().c_str(), 0), curl_free);
        text.append(text.empty() ? "" : "&").append(name).append("=").append(escaped.get());
    }
    return text;
}

} // namespace nodgate::webclient
