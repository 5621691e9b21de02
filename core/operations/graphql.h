#pragma once

#include "core/model/action.h"

namespace nodgate::operations {

constexpr std::size_t longestGraphql = 1 << 20;
constexpr std::size_t deepestGraphql = 128;
constexpr std::size_t mostGraphqlFields = 10'000;

struct GraphqlOperation {
    std::string type; ///< "query", "mutation" or "subscription".
    std::string name; ///< Empty where it has none.
    /// The root fields by their real names, those from fragments included. Never empty.
    std::vector<std::string> fields;
};

/// Every operation of a document. Throws a bad-input Error.
std::vector<GraphqlOperation> parseGraphql(std::string_view document);

struct GraphqlRequest {
    std::vector<GraphqlOperation> operations; ///< All that a server may run.
    /// A part of it is persisted or cannot be read, so it may run anything.
    bool opaque = false;
    /// It holds something that is not an operation, which only a GraphQL endpoint would run.
    bool doubtful = false;
};

/// Reads the query string and the body: JSON, a batch, a form, a bare document or a WebSocket
/// message. `body` is the request's body, decompressed; absent where that failed.
GraphqlRequest readGraphql(const HttpRequest& request, std::optional<std::string_view> body);

} // namespace nodgate::operations
