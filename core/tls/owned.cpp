#include "core/tls/owned.h"

#include "core/base/error.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

namespace nodgate::tls {

void Release::operator()(BIO* object) const {
    BIO_free(object);
}

void Release::operator()(EVP_PKEY* object) const {
    EVP_PKEY_free(object);
}

void Release::operator()(SSL_CTX* object) const {
    SSL_CTX_free(object);
}

void Release::operator()(SSL_SESSION* object) const {
    SSL_SESSION_free(object);
}

void Release::operator()(SSL* object) const {
    SSL_free(object);
}

void Release::operator()(X509* object) const {
    X509_free(object);
}

std::string takeLibraryError() {
    const char* reason = ERR_reason_error_string(ERR_peek_last_error());
    ERR_clear_error();
    return reason != nullptr ? reason : "OpenSSL gave no reason";
}

void require(bool succeeded, const char* action) {
    if (!succeeded) {
        throw refused(std::string("cannot ") + action + ": " + takeLibraryError());
    }
}

Owned<BIO> readerOf(const std::string& text) {
    Owned<BIO> reader(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())));
    require(reader != nullptr, "read PEM text");
    return reader;
}

} // namespace nodgate::tls
