#include "core/http/parser.h"

#include "core/base/text.h"

#include <boost/beast/http/basic_parser.hpp>

namespace nodgate::http {
namespace {

namespace beast = boost::beast::http;
using BeastError = boost::beast::error_code;
using BeastText = boost::beast::string_view;

Malformed headTooLarge() {
    return Malformed("the headers are past the limit of 64 KiB or 256 lines", 431);
}

} // namespace

class Parser::Reader {
public:
    virtual ~Reader() = default;
    virtual std::size_t feed(std::string_view bytes, std::string& body) = 0;

    Head head;
    bool started = false;
    bool headDone = false;
    bool done = false;
    bool endsWithConnection = false;
};

template <bool isRequest>
class Parser::BeastReader final : public Reader, beast::basic_parser<isRequest> {
public:
    explicit BeastReader(bool skipBody) {
        this->header_limit(maxHeadBytes);
        this->body_limit(boost::none);
        this->skip(skipBody);
        head.headers.reserve(16);
    }

    std::size_t feed(std::string_view bytes, std::string& body) override {
        if (done || bytes.empty()) {
            return 0;
        }
        started = true;
        m_body = &body;
        const bool inHead = !headDone;
        this->eager(!inHead);
        BeastError error;
        const std::size_t used = this->put(boost::asio::const_buffer(bytes.data(), bytes.size()), error);
        // Beast's own limit starts afresh with each call, and does not cover chunk lines or trailers.
        m_headBytes += inHead ? used : 0;
        const std::size_t waiting = error == beast::error::need_more ? bytes.size() - used : 0;
        if (error == beast::error::header_limit || (inHead ? m_headBytes : 0) + waiting > maxHeadBytes) {
            throw headTooLarge();
        }
        if (error && error != beast::error::need_more) {
            throw Malformed(error.message());
        }
        return used;
    }

private:
    void on_request_impl(beast::verb, BeastText method, BeastText target, int version, BeastError&) override {
        head.method = method;
        head.target = target;
        head.http11 = version >= 11;
    }

    void on_response_impl(int status, BeastText reason, int version, BeastError&) override {
        if (status < 100) {
            throw Malformed("bad status");
        }
        head.status = status;
        head.reason = reason;
        head.http11 = version >= 11;
    }

    void on_field_impl(beast::field field, BeastText name, BeastText value, BeastError&) override {
        if (headDone) {
            return;
        }
        if (head.headers.size() == maxHeaders) {
            throw headTooLarge();
        }
        // Beast passes over a coding that it does not know, and would take the body for a new message.
        if (field == beast::field::transfer_encoding &&
            !(equalsIgnoringCase(value, "chunked") && head.http11)) {
            throw Malformed("the only Transfer-Encoding is chunked, in HTTP/1.1");
        }
        if (isRequest && field == beast::field::host && std::exchange(m_sawHost, true)) {
            throw Malformed("there is more than one Host header");
        }
        head.headers.push_back({std::string(name), std::string(value)});
    }

    void on_header_impl(BeastError&) override {
        headDone = true;
        head.keepAlive = this->keep_alive();
        head.hasBody = !this->is_done();
        if (const auto length = this->content_length()) {
            head.contentLength = *length;
        }
        endsWithConnection = this->need_eof();
    }

    std::size_t on_body_impl(BeastText bytes, BeastError&) override {
        m_body->append(bytes.data(), bytes.size());
        return bytes.size();
    }

    std::size_t on_chunk_body_impl(std::uint64_t, BeastText bytes, BeastError& error) override {
        return on_body_impl(bytes, error);
    }

    void on_body_init_impl(const boost::optional<std::uint64_t>&, BeastError&) override {}
    void on_chunk_header_impl(std::uint64_t, BeastText, BeastError&) override {}
    void on_finish_impl(BeastError&) override { done = true; }

    std::string* m_body = nullptr;
    std::size_t m_headBytes = 0;
    bool m_sawHost = false;
};

Parser::Parser(Kind kind) {
    if (kind == Kind::Request) {
        m_reader = std::make_unique<BeastReader<true>>(false);
    } else {
        m_reader = std::make_unique<BeastReader<false>>(kind == Kind::ResponseWithoutBody);
    }
}

Parser::Parser(Parser&& other) noexcept = default;
Parser& Parser::operator=(Parser&& other) noexcept = default;
Parser::~Parser() = default;

std::size_t Parser::feed(std::string_view bytes, std::string& body) {
    return m_reader->feed(bytes, body);
}

void Parser::feedEnd() {
    m_reader->done = m_reader->done || m_reader->endsWithConnection;
}

bool Parser::started() const {
    return m_reader->started;
}

bool Parser::headDone() const {
    return m_reader->headDone;
}

bool Parser::done() const {
    return m_reader->done;
}

Head& Parser::head() {
    return m_reader->head;
}

} // namespace nodgate::http
