#pragma once

#include "runtimes/hosted/service.h"

namespace nodgate::hosted {

/// The daemon in an E2B sandbox. It speaks Connect RPC, here in JSON, and is given the sandbox's own token
/// but never the account's key.
class Envd {
public:
    /// `sandbox` is the API's description of it.
    Envd(const Account& account, const Json& sandbox, const std::string& domain);

    ScriptResult run(const std::vector<std::string>& command, bool asRoot) const;
    void upload(const std::string& path, const std::string& bytes) const;
    void join(const std::vector<std::string>& command, int socket) const;

private:
    Web web(const std::string& user) const;
    /// Gives each event of the process to `take`, for as long as that returns true.
    void start(Web& client, const std::vector<std::string>& command, bool withInput, long seconds,
               const std::function<bool(const Json&)>& take) const;
    void feed(std::int64_t pid, int socket, const std::atomic<bool>& stop) const;

    const Account& m_account;
    std::string m_url;
    std::vector<std::string> m_headers;
    std::string m_user; ///< Empty for the template's own.
};

} // namespace nodgate::hosted
