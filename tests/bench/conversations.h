#pragma once

#include <string>
#include <vector>

namespace nodgate::bench {

/// 100 requests to a model, of about 60 KB each, in which an agent has read source files. The files come
/// from /usr/include, and no two requests share any.
std::vector<std::string> conversations();

} // namespace nodgate::bench
