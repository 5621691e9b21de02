#pragma once

#include "core/tls/owned.h"

#include <vector>

namespace nodgate::tls {

/// A certificate authority whose P-256 key lives in memory only.
class Authority {
public:
    /// Makes a new one.
    Authority();
    /// Takes up one that certificatePem() and keyPem() wrote out.
    Authority(const std::string& certificatePem, const std::string& keyPem);

    std::string certificatePem() const;
    std::string keyPem() const;

    /// A server context with a new certificate for `hosts`: names, or addresses with no brackets.
    /// It speaks HTTP/1.1 and resumes only the sessions that it began.
    Owned<ssl_ctx_st> serverContext(const std::vector<std::string>& hosts) const;

private:
    Owned<x509_st> issue(const std::vector<std::string>& hosts) const;

    Owned<evp_pkey_st> m_key;
    Owned<evp_pkey_st> m_leafKey;
    Owned<x509_st> m_certificate;
};

} // namespace nodgate::tls
