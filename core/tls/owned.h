#pragma once

#include <memory>
#include <string>

struct bio_st;
struct evp_pkey_st;
struct ssl_ctx_st;
struct ssl_session_st;
struct ssl_st;
struct x509_st;

namespace nodgate::tls {

struct Release {
    void operator()(bio_st* object) const;
    void operator()(evp_pkey_st* object) const;
    void operator()(ssl_ctx_st* object) const;
    void operator()(ssl_session_st* object) const;
    void operator()(ssl_st* object) const;
    void operator()(x509_st* object) const;
};

/// Owns one of OpenSSL's objects.
template <typename Object>
using Owned = std::unique_ptr<Object, Release>;

/// OpenSSL's reason for its latest failure on this thread, which it then forgets.
std::string takeLibraryError();
/// Throws "cannot <action>: <OpenSSL's reason>" unless `succeeded`.
void require(bool succeeded, const char* action);
/// A read-only view of `text` for OpenSSL's PEM readers.
Owned<bio_st> readerOf(const std::string& text);

} // namespace nodgate::tls
