#pragma once

#include "core/base/json.h"

/// The server's side of the Model Context Protocol, for tools alone. It reads and writes nothing itself.
namespace nodgate::toolserver {

struct Parameter {
    enum class Type { Text, Number, Flag, Object, Words };

    std::string name;
    std::string description;
    Type type = Type::Text;
    bool required = false;
    /// Bytes of a text, the count of words, or the value of a number, which is never negative.
    std::int64_t most = 4096;
};

struct Tool {
    std::string name;
    std::string description;
    std::vector<Parameter> parameters;
    bool readOnly = false;

    /// As `tools/list` gives it.
    Json toJson() const;
    /// The arguments, each in its type. Any may be given as text, as a shell gives them. Throws a
    /// bad-input Error for one that is unknown, missing, of another type or past its limit.
    Json read(const Json& arguments) const;
};

} // namespace nodgate::toolserver
