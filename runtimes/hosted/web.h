#pragma once

#include "core/base/error.h"
#include "core/base/json.h"

#include <atomic>
#include <functional>
#include <memory>

namespace nodgate::hosted {

/// The parts of an http:// or https:// address.
struct Address {
    bool secure = false;
    std::string host;
    int port = 0;
    std::string target; ///< Path and query.

    /// Throws a bad-input Error that names `source`, and does not repeat `url`.
    static Address parse(const std::string& url, const std::string& source);
    std::string authority() const { return host + ":" + std::to_string(port); }
};

struct Reply {
    int status = 0;
    std::string text;
    Json body; ///< Null where the text is not JSON.

    bool ok() const { return status / 100 == 2; }
};

/// No whole reply came.
class NoReply : public Error {
public:
    NoReply(const std::string& cause, std::string remedy, bool sent)
        : Error(Kind::CannotStart, cause, std::move(remedy)), m_sent(sent) {}

    /// Whether the server may have acted on the request.
    bool sent() const { return m_sent; }

private:
    bool m_sent;
};

/// Requests to one service, for one thread. It verifies TLS, follows no redirect, keeps its connection, and
/// uses the proxy that the environment names.
class Web {
public:
    /// Each of `headers` is "Name: value". `remedy` is for a server that cannot be reached.
    Web(std::vector<std::string> headers, std::string remedy);

    /// Makes a request under way fail once `stop` is true.
    void heed(const std::atomic<bool>& stop) { m_stop = &stop; }

    Reply request(const std::string& method, const std::string& url, const Json& body = {},
                  long seconds = 30);
    /// Posts a multipart form whose last field is a file.
    Reply upload(const std::string& url, const std::vector<std::pair<std::string, std::string>>& fields);
    /// Posts `body`. A good reply goes to `take` as it comes, for as long as that returns true.
    Reply stream(const std::string& url, const std::string& type, const std::string& body, long seconds,
                 const std::function<bool(std::string_view)>& take);

    /// Connects to the server of `url`, for send() and receive(), and returns the socket to wait on.
    int connect(const std::string& url);
    void send(std::string_view bytes);
    /// Appends what has arrived. False once the server has closed.
    bool receive(std::string& bytes);
    const std::vector<std::string>& headers() const { return m_headers; }

private:
    void prepare(const std::string& url, long seconds);
    Reply perform(const std::string& url, const std::string& type,
                  const std::function<bool(std::string_view)>& take = {});

    std::vector<std::string> m_headers;
    std::string m_remedy;
    const std::atomic<bool>* m_stop = nullptr;
    std::shared_ptr<void> m_curl;
    int m_socket = -1;
};

/// `text` with all but letters, digits and "-._~" percent-encoded.
std::string escaped(std::string_view text);
/// Null where `text` is not JSON.
Json jsonOrNull(std::string_view text);

} // namespace nodgate::hosted
