#pragma once

#include "core/base/paths.h"

namespace nodgate::api {

/// The REST API's bearer token. It is read at each use, so a new one counts at once.
class Token {
public:
    explicit Token(const Paths& paths) : m_file(paths.data / "api.token") {}

    const fs::path& file() const { return m_file; }
    /// Throws where the file is missing, damaged or open to other users.
    std::string read() const;
    std::string readOrMake() const;
    std::string rotate() const;
    /// In constant time. Throws as read() does.
    bool matches(std::string_view offered) const;

private:
    fs::path m_file;
};

} // namespace nodgate::api
