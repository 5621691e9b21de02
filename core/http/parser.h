#pragma once

#include "core/http/message.h"

#include <memory>
#include <stdexcept>

namespace nodgate::http {

/// Also the limit of a chunk's size line and of the trailers.
constexpr std::size_t maxHeadBytes = 64 << 10;
constexpr std::size_t maxHeaders = 256;

/// Bytes that are not one unambiguous HTTP/1 message. The text never quotes them.
class Malformed : public std::runtime_error {
public:
    explicit Malformed(const std::string& cause, int status = 400)
        : std::runtime_error(cause), m_status(status) {}

    /// What a server should answer.
    int status() const { return m_status; }

private:
    int m_status;
};

/// Reads one message with Beast's parser, and refuses the framings that two programs could read
/// differently. Trailers are dropped.
class Parser {
public:
    enum class Kind { Request, Response, ResponseWithoutBody };

    explicit Parser(Kind kind);
    Parser(Parser&& other) noexcept;
    Parser& operator=(Parser&& other) noexcept;
    ~Parser();

    /// Returns how much of `bytes` it used; the rest must be offered again with what follows it.
    /// It stops after the head, and after the message. Body bytes are appended to `body`.
    std::size_t feed(std::string_view bytes, std::string& body);
    /// The peer has closed in good order. That completes only a body with no stated length.
    void feedEnd();

    bool started() const;
    bool headDone() const;
    bool done() const;
    /// As much as has been read; the caller may move from it once headDone().
    Head& head();

private:
    class Reader;
    template <bool isRequest>
    class BeastReader;

    std::unique_ptr<Reader> m_reader;
};

} // namespace nodgate::http
