#pragma once

#include "core/model/action.h"

/// What an action does, as the `operations` of its receipt: names, and never a value. Each function
/// gives an array of the objects that docs/drafting.md lists.
namespace nodgate::operations {

/// Past either of these, the list is one item with `opaque`.
constexpr std::size_t mostDescribed = 256;
constexpr std::size_t longestDescribedName = 256;

/// A glance at the target and the start of the body, which spares other requests describeRequest().
bool resemblesGitOrGraphql(const HttpRequest& request);
/// `body` is the request's body, decompressed; absent where that failed.
Json describeRequest(const HttpRequest& request, std::optional<std::string_view> body);
/// `messages` is one JSON-RPC message or a batch.
Json describeToolCalls(const std::string& server, const Json& messages);
Json describeSql(std::string_view text);

} // namespace nodgate::operations
