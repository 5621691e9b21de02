#include "core/proxy/rewrite.h"

#include "core/base/text.h"
#include "core/proxy/admission.h"
#include "core/proxy/bytes.h"
#include "core/proxy/trace_header.h"

#include <algorithm>

namespace nodgate::proxy {
namespace {

constexpr std::string_view upgradeLines = "Connection: Upgrade\r\nUpgrade: websocket\r\n";

template <typename Names>
void dropHeaders(http::Headers& headers, const Names& names) {
    std::erase_if(headers, [&](const Header& header) {
        return std::ranges::any_of(names, [&](std::string_view name) {
            return name.size() == header.name.size() && equalsIgnoringCase(name, header.name);
        });
    });
}

/// Content-Length goes too: whoever writes the body states its length.
void dropHopByHop(http::Headers& headers) {
    static constexpr std::array<std::string_view, 10> always{
        "Connection",          "Content-Length",   "Keep-Alive", "Proxy-Authenticate",
        "Proxy-Authorization", "Proxy-Connection", "TE",         "Trailer",
        "Transfer-Encoding",   "Upgrade"};
    dropHeaders(headers, http::listedIn(headers, "Connection"));
    dropHeaders(headers, always);
}

bool isIdempotent(std::string_view method) {
    static constexpr std::array<std::string_view, 6> methods{"GET",   "HEAD", "OPTIONS",
                                                             "TRACE", "PUT",  "DELETE"};
    return std::ranges::find(methods, method) != methods.end();
}

/// As the agent spelt it, since some services sign it.
std::string hostHeader(const HttpRequest& request) {
    if (const std::string* host = http::findHeader(request.headers, "Host")) {
        return *host;
    }
    const std::string authority = request.url.endpoint.toString();
    const bool usualPort = request.url.endpoint.port == (request.url.secure ? 443 : 80);
    return usualPort ? authority.substr(0, authority.rfind(':')) : authority;
}

bool isCompressed(const http::Head& head) {
    return std::ranges::any_of(http::listedIn(head.headers, "Content-Encoding"),
                               [](const std::string& coding) { return coding != "identity"; });
}

} // namespace

bool isPlainWebSocket(const http::Headers& headers) {
    return namesWebSocket(headers) && http::findHeader(headers, "Sec-WebSocket-Extensions") == nullptr;
}

Outgoing rewriteRequest(const HttpRequest& request, const Secrets& secrets,
                        const std::optional<tracing::Span>& span) {
    http::Headers headers = request.headers;
    const bool statesLength = http::findHeader(headers, "Content-Length") != nullptr ||
                              http::findHeader(headers, "Transfer-Encoding") != nullptr;
    Outgoing outgoing{.body = request.body,
                      .idempotent = isIdempotent(request.method),
                      .webSocket = namesWebSocket(headers)};
    std::string& head = outgoing.head;
    head.append(request.method).append(" ").append(request.url.target).append(" HTTP/1.1\r\n");
    http::appendHeader(head, "Host", hostHeader(request));

    dropHopByHop(headers);
    dropHeaders(headers, std::array{"Host", "Expect", "Sec-WebSocket-Extensions"});
    if (outgoing.webSocket) {
        head.append(upgradeLines);
    }
    if (span) {
        putTraceparent(headers, request.url.target, *span);
    }
    outgoing.swapped = secrets.swapInto(headers, request.url);
    if (!outgoing.swapped.names.empty()) {
        dropHeaders(headers, std::array{"Accept-Encoding"});
        headers.push_back({"Accept-Encoding", "identity"});
    }
    for (const Header& header : headers) {
        http::appendHeader(head, header.name, header.value);
    }
    if (statesLength) {
        http::appendHeader(head, "Content-Length", std::to_string(outgoing.body.size()));
    }
    head.append("\r\n");
    return outgoing;
}

ReplyWriter::ReplyWriter(const Manner& manner, const Swapped& swapped)
    : m_manner(manner), m_masker(swapped.forms), m_carriedSecret(!swapped.names.empty()) {}

void ReplyWriter::appendFields(http::Head& head, std::string& out) const {
    dropHopByHop(head.headers);
    std::string text;
    http::appendStatusLine(text, head.status, head.reason);
    for (const Header& header : head.headers) {
        http::appendHeader(text, header.name, header.value);
    }
    out.append(m_masker.empty() ? text : m_masker.mask(text));
}

void ReplyWriter::interim(http::Head head, std::string& out) const {
    // The gate has dealt with Expect itself, and HTTP/1.0 knows no interim replies.
    if (head.status != 100 && m_manner.http11) {
        appendFields(head, out);
        out.append("\r\n");
    }
}

void ReplyWriter::upgrade(http::Head head, std::string& out) const {
    appendFields(head, out);
    out.append(upgradeLines).append("\r\n");
}

void ReplyWriter::admit(const http::Head& head) const {
    if (m_carriedSecret && !m_masker.empty() && head.hasBody && isCompressed(head)) {
        throw Failure{
            502, "secrets.compressed",
            "the reply to a request with a secret is compressed, so the secret cannot be masked in it",
            "Make this request without the secret, or have the server honour Accept-Encoding."};
    }
}

void ReplyWriter::begin(http::Head head, std::string& out) {
    appendFields(head, out);
    if (head.contentLength && head.status != 204) {
        http::appendHeader(out, "Content-Length", std::to_string(*head.contentLength));
    } else if (head.hasBody && m_manner.http11) {
        m_framing = Framing::Chunks;
        http::appendHeader(out, "Transfer-Encoding", "chunked");
    } else if (head.hasBody) {
        m_framing = Framing::Close;
        m_manner.keepAlive = false;
    }
    endReplyHead(out, m_manner);
}

void ReplyWriter::appendFramed(std::string bytes, std::string& out) const {
    if (m_framing == Framing::Chunks) {
        http::appendChunk(out, bytes);
    } else {
        appendTaking(out, std::move(bytes));
    }
}

void ReplyWriter::body(std::string bytes, std::string& out) {
    if (!m_masker.passesWhole(bytes)) {
        bytes = m_masker.feed(bytes);
    }
    appendFramed(std::move(bytes), out);
}

void ReplyWriter::end(std::string& out) {
    appendFramed(m_masker.finish(), out);
    if (m_framing == Framing::Chunks) {
        out.append(http::lastChunk);
    }
}

} // namespace nodgate::proxy
