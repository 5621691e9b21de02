#include "core/proxy/request_reader.h"

namespace nodgate::proxy {
namespace {

std::string sizeText(std::size_t bytes) {
    constexpr std::size_t mebibyte = 1 << 20;
    return bytes % mebibyte == 0 ? std::to_string(bytes / mebibyte) + " MiB"
                                 : std::to_string(bytes) + " bytes";
}

} // namespace

RequestReader::Progress RequestReader::read(Stream& stream) {
    if (!m_parser.headDone()) {
        // Some clients send a line end after a body.
        while (!m_parser.started() &&
               (stream.input().starts_with('\r') || stream.input().starts_with('\n'))) {
            stream.consume(1);
        }
        feed(stream);
        if (!m_parser.headDone()) {
            return Progress::More;
        }
        stream.clearDeadline();
        if (!m_tunnel) {
            checkPassword(head(), m_services.token);
            if (head().method == "CONNECT") {
                return Progress::Connect;
            }
        }
        admit(stream);
    }
    feed(stream);
    charge(m_request.body.size());
    return m_parser.done() ? Progress::Request : Progress::More;
}

void RequestReader::feed(Stream& stream) {
    try {
        stream.consume(m_parser.feed(stream.input(), m_request.body));
    } catch (const http::Malformed& error) {
        throw Failure{error.status(), "http.malformed",
                      std::string("this is not valid HTTP/1.1: ") + error.what(),
                      "Only well-formed HTTP and HTTPS pass the gate. For git, use an https:// remote."};
    }
}

void RequestReader::admit(Stream& stream) {
    m_request.url = requestUrl(head(), m_tunnel);
    refuseUpgrade(head());
    charge(head().contentLength.value_or(0));
    m_request.body.reserve(m_charged);
    if (head().hasBody && head().http11 && http::findHeader(head().headers, "Expect") != nullptr) {
        stream.write("HTTP/1.1 100 Continue\r\n\r\n");
    }
}

void RequestReader::charge(std::uint64_t bodyBytes) {
    const Limits& limits = m_services.limits;
    if (bodyBytes <= m_charged) {
        return;
    }
    if (bodyBytes > limits.bodyBytes) {
        throw Failure{413, "limit.body",
                      "the request's body is past the limit of " + sizeText(limits.bodyBytes),
                      "Send it in smaller parts."};
    }
    const std::size_t total = m_services.bufferedBytes - m_charged + bodyBytes;
    if (total > limits.bufferedBytes) {
        throw Failure{503, "limit.buffered",
                      "this run's requests in progress are past the limit of " +
                          sizeText(limits.bufferedBytes),
                      "Send fewer large requests at a time."};
    }
    m_services.bufferedBytes = total;
    m_charged = bodyBytes;
}

Manner RequestReader::manner() {
    return {.http11 = head().http11, .keepAlive = head().keepAlive, .headOnly = head().method == "HEAD"};
}

HttpRequest RequestReader::takeRequest() {
    m_request.method = head().method;
    m_request.headers = std::move(m_parser.head().headers);
    return std::move(m_request);
}

} // namespace nodgate::proxy
