#pragma once

#include "core/model/url.h"

#include <variant>
#include <vector>

namespace nodgate {

struct Header {
    std::string name;
    std::string value;
};

struct HttpRequest {
    std::string method;
    Url url;
    std::vector<Header> headers;
    std::string body;
};

/// Something that was attempted but not understood. It is never allowed without asking.
struct Unparsed {
    std::string reason;
};

/// Everything that an agent can attempt.
using Action = std::variant<HttpRequest, Unparsed>;

} // namespace nodgate
