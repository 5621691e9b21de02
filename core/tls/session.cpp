#include "core/tls/session.h"

#include "core/base/text.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <array>

namespace nodgate::tls {

struct Session::Callbacks {
    static Session& sessionOf(BIO* bio) { return *static_cast<Session*>(BIO_get_data(bio)); }

    static int read(BIO* bio, char* out, std::size_t size, std::size_t* count) {
        std::string_view& incoming = sessionOf(bio).m_incoming;
        BIO_clear_retry_flags(bio);
        *count = incoming.copy(out, size);
        incoming.remove_prefix(*count);
        if (*count == 0) {
            BIO_set_retry_read(bio);
        }
        return *count > 0 ? 1 : 0;
    }

    static int write(BIO* bio, const char* bytes, std::size_t size, std::size_t* count) {
        sessionOf(bio).m_wire->append(bytes, size);
        *count = size;
        return 1;
    }

    static long control(BIO*, int command, long, void*) { return command == BIO_CTRL_FLUSH ? 1 : 0; }

    static const BIO_METHOD* method() {
        static const BIO_METHOD* const shared = [] {
            BIO_METHOD* made = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "nodgate");
            require(made != nullptr, "set up TLS");
            BIO_meth_set_read_ex(made, read);
            BIO_meth_set_write_ex(made, write);
            BIO_meth_set_ctrl(made, control);
            return made;
        }();
        return shared;
    }

    /// A client that connects to an address sends no name.
    static int checkName(SSL* ssl, int* alert, void*) {
        const char* sent = SSL_get_servername(ssl, TLSEXT_NAMETYPE_host_name);
        Session& session = of(ssl);
        if (sent == nullptr || equalsIgnoringCase(sent, session.m_peerName) ||
            equalsIgnoringCase(sent, session.m_peerName + ".")) {
            return SSL_TLSEXT_ERR_OK;
        }
        session.m_failure = "the TLS server name " + revealed(sent) + " is not the tunnel's host";
        *alert = SSL_AD_UNRECOGNIZED_NAME;
        return SSL_TLSEXT_ERR_ALERT_FATAL;
    }
};

Session::Session(Owned<SSL> ssl, std::string peerName)
    : m_peerName(std::move(peerName)), m_ssl(std::move(ssl)) {
    BIO* bio = BIO_new(Callbacks::method());
    require(bio != nullptr, "set up TLS");
    BIO_set_data(bio, this);
    BIO_set_init(bio, 1);
    SSL_set_bio(m_ssl.get(), bio, bio);
    SSL_set_app_data(m_ssl.get(), this);
}

std::unique_ptr<Session> Session::accept(SSL_CTX* context, std::string host) {
    Owned<SSL> ssl(SSL_new(context));
    require(ssl != nullptr, "set up TLS");
    SSL_set_accept_state(ssl.get());
    return std::make_unique<Session>(std::move(ssl), std::move(host));
}

void Session::insistOnName(SSL_CTX* context) {
    SSL_CTX_set_tlsext_servername_callback(context, Callbacks::checkName);
}

Session& Session::of(const SSL* ssl) {
    return *static_cast<Session*>(SSL_get_app_data(ssl));
}

bool Session::resumed() const {
    return SSL_session_reused(m_ssl.get()) == 1;
}

void Session::receive(std::string_view bytes, std::string& plain, std::string& wire) {
    m_incoming = bytes;
    m_wire = &wire;
    // SSL_get_error() would take an error that other code left in this thread's queue for ours.
    if (ERR_peek_error() != 0) {
        ERR_clear_error();
    }
    if (m_state == State::Handshake) {
        const int result = SSL_do_handshake(m_ssl.get());
        if (result == 1) {
            m_state = State::Open;
        } else {
            settle(result);
        }
    }
    std::array<char, SSL3_RT_MAX_PLAIN_LENGTH> record; // Filled by SSL_read().
    while (m_state == State::Open && (!m_incoming.empty() || SSL_has_pending(m_ssl.get()) == 1)) {
        const int count = SSL_read(m_ssl.get(), record.data(), static_cast<int>(record.size()));
        if (count <= 0) {
            settle(count);
            break;
        }
        plain.append(record.data(), static_cast<std::size_t>(count));
    }
    m_incoming = {};
}

void Session::send(std::string_view plain, std::string& wire) {
    m_wire = &wire;
    std::size_t count = 0;
    if (m_state != State::Failed && !plain.empty() &&
        SSL_write_ex(m_ssl.get(), plain.data(), plain.size(), &count) != 1) {
        m_state = State::Failed;
        m_failure = takeLibraryError();
    }
}

void Session::close(std::string& wire) {
    m_wire = &wire;
    if ((m_state == State::Open || m_state == State::Closed) && SSL_shutdown(m_ssl.get()) < 0) {
        ERR_clear_error();
    }
}

void Session::settle(int result) {
    const int error = SSL_get_error(m_ssl.get(), result);
    if (error == SSL_ERROR_WANT_READ) {
        return;
    }
    if (m_state == State::Open && error == SSL_ERROR_ZERO_RETURN) {
        m_state = State::Closed;
        return;
    }
    m_state = State::Failed;
    const std::string reason = takeLibraryError();
    const long verified = SSL_get_verify_result(m_ssl.get());
    if (verified != X509_V_OK) {
        m_failure = std::string("its certificate is not trusted: ") + X509_verify_cert_error_string(verified);
    } else if (m_failure.empty()) {
        m_failure = reason;
    }
}

} // namespace nodgate::tls
