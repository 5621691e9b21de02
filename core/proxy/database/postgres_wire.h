#pragma once

#include "core/proxy/failure.h"

#include <optional>

/// The parts of PostgreSQL's wire protocol, version 3, that the gate reads and writes. Whatever
/// reads throws a Failure for bytes that do not fit.
namespace nodgate::proxy::postgres {

constexpr std::uint32_t cancelCode = 80877102;
constexpr std::uint32_t tlsCode = 80877103;
constexpr std::uint32_t gssCode = 80877104;
/// A message's type and length.
constexpr std::size_t headerBytes = 5;

Failure violation(const std::string& what);

/// Reads a message's body from its start.
class Fields {
public:
    explicit Fields(std::string_view body) : m_rest(body) {}

    std::string_view bytes(std::size_t count);
    std::uint32_t number(std::size_t width);
    std::string text();
    bool atEnd() const { return m_rest.empty(); }

private:
    std::string_view m_rest;
};

struct Message {
    char type = 0; ///< 0 for the first packet, which has none.
    std::string body;

    std::string encoded() const;
};

/// The size of the body, from a message's header.
std::size_t bodySize(std::string_view header);
std::string int32(std::uint32_t value);
/// With the zero byte that ends it.
std::string terminated(std::string_view text);
/// An ErrorResponse that names the failure's rule. A fatal one ends the connection.
std::string errorFor(const Failure& failure, bool fatal);

struct Bind {
    std::string portal;
    std::string statement;
    std::vector<std::string> values;

    static Bind parse(std::string_view body);
};

struct Startup {
    std::uint32_t version = 0;
    /// What goes to the server. The settings inside `options` stand here by themselves.
    std::vector<std::pair<std::string, std::string>> parameters;
    std::string token;  ///< From the setting nodgate.token.
    std::string target; ///< From the setting nodgate.target.

    /// Refuses replication, whose commands are not SQL.
    static Startup parse(std::string_view body);
    std::string encoded() const;
    std::string database() const;
    /// SET statements for the parameters that do more than name the client or choose formats.
    std::string settingsAsSql() const;
};

std::string quotedName(std::string_view name);

} // namespace nodgate::proxy::postgres
