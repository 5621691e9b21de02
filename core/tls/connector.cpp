#include "core/tls/connector.h"

#include "core/base/error.h"
#include "core/base/paths.h"
#include "core/base/text.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

namespace nodgate::tls {
namespace {

constexpr std::size_t rememberedHosts = 256;

void addRoots(X509_STORE* store, const std::string& pem) {
    const Owned<BIO> reader = readerOf(pem);
    int count = 0;
    while (const Owned<X509> root{PEM_read_bio_X509_AUX(reader.get(), nullptr, nullptr, nullptr)}) {
        require(X509_STORE_add_cert(store, root.get()) == 1, "trust a certificate");
        ++count;
    }
    const bool reachedEnd = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
    ERR_clear_error();
    if (!reachedEnd || (count == 0 && !trimmed(pem).empty())) {
        throw badInput("a file under network.trust does not hold valid PEM certificates",
                       "Check it with `openssl x509 -in FILE`; convert a DER file with `-inform der`.");
    }
}

std::string settingOr(const char* variable, const char* fallback) {
    const std::string value = environmentValue(variable);
    return value.empty() ? fallback : value;
}

} // namespace

Connector::Connector(const std::string& trustPem, Roots roots)
    : m_context(SSL_CTX_new(TLS_client_method())), m_systemRootsDue(roots == Roots::SystemAndGiven) {
    static constexpr std::string_view offered = "\x08http/1.1";
    SSL_CTX* context = m_context.get();
    require(context != nullptr && SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION) == 1 &&
                SSL_CTX_set_alpn_protos(context, reinterpret_cast<const unsigned char*>(offered.data()),
                                        offered.size()) == 0,
            "set up a TLS client");
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
    X509_VERIFY_PARAM* checks = SSL_CTX_get0_param(context);
    // As in curl, a trusted certificate need not be a self-signed root.
    X509_VERIFY_PARAM_set_flags(checks,
                                m_systemRootsDue ? X509_V_FLAG_PARTIAL_CHAIN : X509_V_FLAG_X509_STRICT);
    X509_VERIFY_PARAM_set_hostflags(checks, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    SSL_CTX_set_app_data(context, this);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_CLIENT | SSL_SESS_CACHE_NO_INTERNAL_STORE);
    SSL_CTX_sess_set_new_cb(context, remember);
    addRoots(SSL_CTX_get_cert_store(context), trustPem);
}

std::unique_ptr<Session> Connector::connect(const std::string& host) {
    // Reading the roots is slow, and many runs never need them.
    if (m_systemRootsDue) {
        require(SSL_CTX_set_default_verify_paths(m_context.get()) == 1,
                "read the system's root certificates");
        m_systemRootsDue = false;
    }
    Owned<SSL> ssl(SSL_new(m_context.get()));
    require(ssl != nullptr, "set up TLS");
    SSL_set_connect_state(ssl.get());
    X509_VERIFY_PARAM* checks = SSL_get0_param(ssl.get());
    if (X509_VERIFY_PARAM_set1_ip_asc(checks, host.c_str()) != 1) {
        require(!host.empty() && X509_VERIFY_PARAM_set1_host(checks, host.data(), host.size()) == 1 &&
                    SSL_set_tlsext_host_name(ssl.get(), host.c_str()) == 1,
                "set up TLS");
    }
    // A resumed session skips verification, so a ticket serves only the host that earned it.
    if (const auto ticket = m_tickets.find(host); ticket != m_tickets.end()) {
        SSL_set_session(ssl.get(), Owned<SSL_SESSION>(SSL_SESSION_dup(ticket->second.get())).get());
    }
    return std::make_unique<Session>(std::move(ssl), host);
}

/// Keeps a copy: OpenSSL spoils the original when a connection ends without close_notify.
int Connector::remember(SSL* ssl, SSL_SESSION* ticket) {
    auto& tickets = static_cast<Connector*>(SSL_CTX_get_app_data(SSL_get_SSL_CTX(ssl)))->m_tickets;
    if (Owned<SSL_SESSION> copy{SSL_SESSION_dup(ticket)}) {
        if (tickets.size() >= rememberedHosts) {
            tickets.erase(tickets.begin());
        }
        tickets[Session::of(ssl).peerName()] = std::move(copy);
    }
    return 0;
}

std::vector<std::string> Connector::systemRootPaths() {
    auto paths = split(settingOr(X509_get_default_cert_dir_env(), X509_get_default_cert_dir()), ':');
    paths.push_back(settingOr(X509_get_default_cert_file_env(), X509_get_default_cert_file()));
    return paths;
}

} // namespace nodgate::tls
