#include "runtimes/hosted/web.h"

#include "core/base/paths.h"
#include "core/base/text.h"

#include <curl/curl.h>
#include <poll.h>

#include <array>
#include <exception>

namespace nodgate::hosted {
namespace {

constexpr std::size_t largestReply = 8 << 20;

template <typename Value>
void setOption(const std::shared_ptr<void>& curl, CURLoption option, Value value) {
    if (!curl || curl_easy_setopt(curl.get(), option, value) != CURLE_OK) {
        throw refused("libcurl lacks the option " + std::to_string(option));
    }
}

struct Transfer {
    CURL* curl;
    const std::function<bool(std::string_view)>& take;
    const std::atomic<bool>* stop;
    std::string text;
    bool enough = false;
    std::exception_ptr failure;

    long status() const {
        long code = 0;
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &code);
        return code;
    }

    static std::size_t write(char* bytes, std::size_t /*one*/, std::size_t size, void* self) {
        Transfer& transfer = *static_cast<Transfer*>(self);
        if (!transfer.take || transfer.status() / 100 != 2) {
            return transfer.text.append(bytes, size).size() > largestReply ? 0 : size;
        }
        try {
            transfer.enough = !transfer.take({bytes, size});
        } catch (...) {
            transfer.failure = std::current_exception();
        }
        return transfer.enough || transfer.failure ? 0 : size;
    }

    static int progress(void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
        const std::atomic<bool>* stop = static_cast<Transfer*>(self)->stop;
        return stop != nullptr && *stop ? 1 : 0;
    }
};

} // namespace

Address Address::parse(const std::string& url, const std::string& source) {
    const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parts(curl_url(), curl_url_cleanup);
    const auto part = [&parts](CURLUPart which) {
        char* text = nullptr;
        curl_url_get(parts.get(), which, &text, CURLU_DEFAULT_PORT);
        const std::unique_ptr<char, decltype(&curl_free)> owned(text, curl_free);
        return std::string(text == nullptr ? "" : text);
    };
    const bool valid = revealed(url) == url && curl_url_set(parts.get(), CURLUPART_URL, url.c_str(),
                                                            CURLU_DISALLOW_USER) == CURLUE_OK;
    const std::string scheme = valid ? part(CURLUPART_SCHEME) : "";
    if (scheme != "http" && scheme != "https") {
        throw badInput(source + " does not give an http:// or https:// address without a login",
                       "Write it as https://HOST[:PORT][/PATH].");
    }
    const std::string query = part(CURLUPART_QUERY);
    return {.secure = scheme == "https",
            .host = part(CURLUPART_HOST),
            .port = static_cast<int>(parseInteger(part(CURLUPART_PORT)).value_or(0)),
            .target = part(CURLUPART_PATH) + (query.empty() ? "" : "?" + query)};
}

Web::Web(std::vector<std::string> headers, std::string remedy)
    : m_headers(std::move(headers)), m_remedy(std::move(remedy)),
      m_curl(curl_easy_init(), curl_easy_cleanup) {}

void Web::prepare(const std::string& url, long seconds) {
    curl_easy_reset(m_curl.get());
    setOption(m_curl, CURLOPT_URL, url.c_str());
    setOption(m_curl, CURLOPT_USERAGENT, "nodgate/" NODGATE_VERSION);
    setOption(m_curl, CURLOPT_NOSIGNAL, 1L);
    setOption(m_curl, CURLOPT_CONNECTTIMEOUT, 15L);
    setOption(m_curl, CURLOPT_TIMEOUT, seconds);
    if (const std::string roots = environmentValue("SSL_CERT_FILE"); !roots.empty()) {
        setOption(m_curl, CURLOPT_CAINFO, roots.c_str());
    }
}

Reply Web::perform(const std::string& url, const std::string& type,
                   const std::function<bool(std::string_view)>& take) {
    const Address address = Address::parse(url, "the service");
    curl_slist* list = curl_slist_append(nullptr, "Expect:");
    const std::shared_ptr<curl_slist> owned(list, curl_slist_free_all);
    for (const std::string& line : m_headers) {
        curl_slist_append(list, line.c_str());
    }
    if (!type.empty()) {
        curl_slist_append(list, ("Content-Type: " + type).c_str());
    }
    Transfer transfer{m_curl.get(), take, m_stop};
    setOption(m_curl, CURLOPT_HTTPHEADER, list);
    setOption(m_curl, CURLOPT_WRITEFUNCTION, Transfer::write);
    setOption(m_curl, CURLOPT_WRITEDATA, &transfer);
    setOption(m_curl, CURLOPT_XFERINFOFUNCTION, Transfer::progress);
    setOption(m_curl, CURLOPT_XFERINFODATA, &transfer);
    setOption(m_curl, CURLOPT_NOPROGRESS, 0L);
    const CURLcode result = curl_easy_perform(m_curl.get());
    setOption(m_curl, CURLOPT_NOPROGRESS, 1L);
    if (transfer.failure) {
        std::rethrow_exception(transfer.failure);
    }
    if (transfer.text.size() > largestReply) {
        throw NoReply("the answer of " + address.authority() + " is larger than 8 MiB", m_remedy, true);
    }
    if (result != CURLE_OK && !transfer.enough) {
        long sent = 0;
        curl_easy_getinfo(m_curl.get(), CURLINFO_REQUEST_SIZE, &sent);
        throw NoReply((sent > 0 ? "no whole reply came from " : "cannot reach ") + address.authority() +
                          ": " + curl_easy_strerror(result),
                      m_remedy, sent > 0);
    }
    return {static_cast<int>(transfer.status()), transfer.text, jsonOrNull(transfer.text)};
}

Reply Web::request(const std::string& method, const std::string& url, const Json& body, long seconds) {
    prepare(url, seconds);
    const std::string text = body.isNull() ? "" : body.dump();
    if (method == "POST") {
        setOption(m_curl, CURLOPT_POSTFIELDS, text.c_str());
    } else {
        setOption(m_curl, CURLOPT_CUSTOMREQUEST, method.c_str());
    }
    return perform(url, method == "POST" ? "application/json" : "");
}

Reply Web::upload(const std::string& url, const std::vector<std::pair<std::string, std::string>>& fields) {
    prepare(url, 120);
    const std::shared_ptr<curl_mime> form(curl_mime_init(m_curl.get()), curl_mime_free);
    curl_mimepart* part = nullptr;
    for (const auto& [name, value] : fields) {
        part = curl_mime_addpart(form.get());
        curl_mime_name(part, name.c_str());
        curl_mime_data(part, value.data(), value.size());
    }
    curl_mime_filename(part, "file");
    setOption(m_curl, CURLOPT_MIMEPOST, form.get());
    return perform(url, "");
}

Reply Web::stream(const std::string& url, const std::string& type, const std::string& body, long seconds,
                  const std::function<bool(std::string_view)>& take) {
    prepare(url, seconds);
    setOption(m_curl, CURLOPT_POSTFIELDSIZE, static_cast<long>(body.size()));
    setOption(m_curl, CURLOPT_POSTFIELDS, body.data());
    return perform(url, type, take);
}

int Web::connect(const std::string& url) {
    prepare(url, 30);
    setOption(m_curl, CURLOPT_CONNECT_ONLY, 1L);
    setOption(m_curl, CURLOPT_HTTP_VERSION, static_cast<long>(CURL_HTTP_VERSION_1_1));
    setOption(m_curl, CURLOPT_HTTPPROXYTUNNEL, 1L);
    perform(url, "");
    curl_easy_getinfo(m_curl.get(), CURLINFO_ACTIVESOCKET, &m_socket);
    return m_socket;
}

void Web::send(std::string_view bytes) {
    while (!bytes.empty()) {
        std::size_t sent = 0;
        const CURLcode result = curl_easy_send(m_curl.get(), bytes.data(), bytes.size(), &sent);
        pollfd writable{m_socket, POLLOUT, 0};
        if (result != CURLE_OK && (result != CURLE_AGAIN || ::poll(&writable, 1, 45'000) == 0)) {
            throw refused(std::string("cannot send: ") + curl_easy_strerror(result));
        }
        bytes.remove_prefix(sent);
    }
}

bool Web::receive(std::string& bytes) {
    // TLS may hold bytes that poll() no longer shows, so this reads until there are none.
    std::array<char, 64 << 10> buffer;
    for (const std::size_t before = bytes.size();;) {
        std::size_t count = 0;
        const CURLcode result = curl_easy_recv(m_curl.get(), buffer.data(), buffer.size(), &count);
        if (result != CURLE_OK || count == 0) {
            return result == CURLE_AGAIN;
        }
        if (bytes.append(buffer.data(), count).size() - before > largestReply) {
            throw refused("the service sends more than it was asked for");
        }
    }
}

std::string escaped(std::string_view text) {
    const std::unique_ptr<char, decltype(&curl_free)> encoded(
        curl_easy_escape(nullptr, std::string(text).c_str(), 0), curl_free);
    return encoded.get();
}

Json jsonOrNull(std::string_view text) {
    try {
        return Json::parse(text);
    } catch (const Error&) {
        return {};
    }
}

} // namespace nodgate::hosted
