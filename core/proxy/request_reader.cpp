#include "core/proxy/request_reader.h"

#include "core/base/text.h"

namespace nodgate::proxy {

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
    // Doubling once more near the limit would take three times the limit. Unused room costs no memory.
    if (const std::size_t most = m_services.limits.bodyBytes;
        m_request.body.size() > most / 4 && m_request.body.capacity() <= most && !head().contentLength) {
        m_request.body.reserve(most + most / 64);
    }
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
    checkUpgrade(head(), policy::isProvider(m_services.judge.policy().network, m_request.url.endpoint.host));
    charge(head().contentLength.value_or(0));
    m_request.body.reserve(m_reservation.bytes());
    if (head().hasBody && head().http11 && http::findHeader(head().headers, "Expect") != nullptr) {
        stream.write("HTTP/1.1 100 Continue\r\n\r\n");
    }
}

void RequestReader::charge(std::uint64_t bodyBytes) {
    const Limits& limits = m_services.limits;
    if (bodyBytes <= m_reservation.bytes()) {
        return;
    }
    if (bodyBytes > limits.bodyBytes) {
        throw Failure{413, "limit.body",
                      "the request's body is past the limit of " + sizeText(limits.bodyBytes),
                      "Send it in smaller parts."};
    }
    m_reservation.resize(bodyBytes);
}

Manner RequestReader::manner() {
    return {.http11 = head().http11, .keepAlive = head().keepAlive, .headOnly = head().method == "HEAD"};
}

HttpRequest RequestReader::takeRequest() {
    m_request.method = head().method;
    m_request.headers = std::move(m_parser.head().headers);
    // It is for the gate alone, and a scanner would take it for a credential.
    std::erase_if(m_request.headers, [](const Header& header) {
        return equalsIgnoringCase(header.name, "Proxy-Authorization");
    });
    return std::move(m_request);
}

} // namespace nodgate::proxy
