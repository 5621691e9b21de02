#pragma once

#include "core/agents/credentials.h"
#include "core/base/files.h"

namespace nodgate::broker {

/// The user's own login, as its file holds it now.
class LoginFile {
public:
    /// Throws where the file cannot be read or is broken. No error repeats any of its text.
    LoginFile(const agents::Login& login, const fs::path& path);

    /// Empty where the file holds no such login.
    std::string token() const { return text(m_login->token); }
    std::string refreshToken() const { return text(m_login->refresh.token); }
    std::string idToken() const { return text(m_login->refresh.idToken); }
    /// The dotted path of each text in the file.
    std::vector<std::string> members() const;
    /// Zero where it is not known.
    std::int64_t expiresMs() const;

    /// What a run's home gets instead: only the listed members, and "{placeholder}" for each token.
    Json standIn() const;
    /// An unsigned ID token with only the listed claims.
    std::string standInIdToken() const;

    /// Writes a token endpoint's reply into the file, in one step. Other members and its mode stay.
    void store(const Json& reply);

private:
    std::string text(const std::string& member) const;

    const agents::Login* m_login;
    fs::path m_path;
    Json m_content;
};

} // namespace nodgate::broker
