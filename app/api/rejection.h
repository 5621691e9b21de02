#pragma once

#include "core/base/error.h"
#include "core/http/message.h"

namespace nodgate::api {

/// A failure with an HTTP status of its own.
class Rejection : public Error {
public:
    Rejection(int status, const std::string& cause, std::string remedy, http::Headers headers = {})
        : Error(status == 400 ? Kind::BadInput : Kind::Refused, cause, std::move(remedy)), m_status(status),
          m_headers(std::move(headers)) {}

    int status() const { return m_status; }
    const http::Headers& headers() const { return m_headers; }

private:
    int m_status;
    http::Headers m_headers;
};

} // namespace nodgate::api
