#include "core/tls/authority.h"

#include "core/base/digest.h"

#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

namespace nodgate::tls {
namespace {

constexpr int authorityDays = 5 * 365;
constexpr int leafDays = 365;
constexpr const char* makeCertificate = "make a certificate";

Owned<EVP_PKEY> newKey() {
    Owned<EVP_PKEY> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
    require(key != nullptr, "make a key");
    return key;
}

void addToSubject(X509* certificate, int field, const std::string& text) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(text.c_str());
    require(X509_NAME_add_entry_by_NID(X509_get_subject_name(certificate), field, MBSTRING_UTF8, bytes, -1,
                                       -1, 0) == 1,
            makeCertificate);
}

/// Valid since yesterday, for clients whose clocks are behind.
Owned<X509> newCertificate(EVP_PKEY* key, int days) {
    Owned<X509> certificate(X509_new());
    X509* draft = certificate.get();
    std::uint64_t serial = 0;
    require(draft != nullptr && RAND_bytes(reinterpret_cast<unsigned char*>(&serial), sizeof serial) == 1 &&
                X509_set_version(draft, X509_VERSION_3) == 1 &&
                ASN1_INTEGER_set_uint64(X509_get_serialNumber(draft), serial | 1) == 1 &&
                X509_time_adj_ex(X509_getm_notBefore(draft), -1, 0, nullptr) != nullptr &&
                X509_time_adj_ex(X509_getm_notAfter(draft), days, 0, nullptr) != nullptr &&
                X509_set_pubkey(draft, key) == 1,
            makeCertificate);
    addToSubject(draft, NID_organizationName, "nodgate");
    return certificate;
}

void addExtension(X509* certificate, X509* issuer, int id, const char* value) {
    X509V3_CTX context{};
    X509V3_set_ctx(&context, issuer, certificate, nullptr, nullptr, 0);
    X509_EXTENSION* extension = X509V3_EXT_conf_nid(nullptr, &context, id, value);
    const bool added = extension != nullptr && X509_add_ext(certificate, extension, -1) == 1;
    X509_EXTENSION_free(extension);
    require(added, makeCertificate);
}

/// Built as objects: in OpenSSL's text form, a comma in an agent's host would add a name.
void addAlternativeNames(X509* certificate, const std::vector<std::string>& hosts) {
    const std::unique_ptr<GENERAL_NAMES, void (*)(GENERAL_NAMES*)> names(GENERAL_NAMES_new(),
                                                                         GENERAL_NAMES_free);
    for (const std::string& host : hosts) {
        ASN1_OCTET_STRING* address = a2i_IPADDRESS(host.c_str());
        const int type = address != nullptr ? GEN_IPADD : GEN_DNS;
        ASN1_OCTET_STRING_free(address);
        GENERAL_NAME* name = a2i_GENERAL_NAME(nullptr, nullptr, nullptr, type, host.c_str(), 0);
        require(name != nullptr && sk_GENERAL_NAME_push(names.get(), name) > 0, makeCertificate);
    }
    require(X509_add1_ext_i2d(certificate, NID_subject_alt_name, names.get(), 0, X509V3_ADD_DEFAULT) == 1,
            makeCertificate);
}

/// Strict verifiers, such as Python's, insist on both key identifiers.
void sign(X509* certificate, X509* issuer, EVP_PKEY* issuerKey) {
    require(X509_set_issuer_name(certificate, X509_get_subject_name(issuer)) == 1, makeCertificate);
    addExtension(certificate, issuer, NID_subject_key_identifier, "hash");
    addExtension(certificate, issuer, NID_authority_key_identifier, "keyid:always");
    require(X509_sign(certificate, issuerKey, EVP_sha256()) > 0, "sign a certificate");
}

template <typename Write>
std::string pemFrom(Write write) {
    const Owned<BIO> text(BIO_new(BIO_s_mem()));
    require(text != nullptr && write(text.get()) == 1, "write PEM text");
    char* bytes = nullptr;
    const long size = BIO_get_mem_data(text.get(), &bytes);
    return {bytes, static_cast<std::size_t>(size)};
}

int selectHttp1(SSL*, const unsigned char** chosen, unsigned char* chosenSize, const unsigned char* offered,
                unsigned offeredSize, void*) {
    static constexpr std::string_view spoken = "\x08http/1.1\x08http/1.0";
    const int found = SSL_select_next_proto(const_cast<unsigned char**>(chosen), chosenSize,
                                            reinterpret_cast<const unsigned char*>(spoken.data()),
                                            spoken.size(), offered, offeredSize);
    return found == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_ALERT_FATAL;
}

} // namespace

Authority::Authority()
    : m_key(newKey()), m_leafKey(newKey()), m_certificate(newCertificate(m_key.get(), authorityDays)) {
    X509* root = m_certificate.get();
    addToSubject(root, NID_commonName, "nodgate CA " + randomHex(8));
    addExtension(root, root, NID_basic_constraints, "critical,CA:TRUE,pathlen:0");
    addExtension(root, root, NID_key_usage, "critical,keyCertSign,cRLSign");
    sign(root, root, m_key.get());
}

Authority::Authority(const std::string& certificatePem, const std::string& keyPem)
    : m_key(PEM_read_bio_PrivateKey(readerOf(keyPem).get(), nullptr, nullptr, nullptr)), m_leafKey(newKey()),
      m_certificate(PEM_read_bio_X509(readerOf(certificatePem).get(), nullptr, nullptr, nullptr)) {
    require(m_key && m_certificate && X509_check_private_key(m_certificate.get(), m_key.get()) == 1,
            "read the run's certificate authority");
}

std::string Authority::certificatePem() const {
    return pemFrom([this](BIO* out) { return PEM_write_bio_X509(out, m_certificate.get()); });
}

std::string Authority::keyPem() const {
    return pemFrom([this](BIO* out) {
        return PEM_write_bio_PrivateKey(out, m_key.get(), nullptr, nullptr, 0, nullptr, nullptr);
    });
}

Owned<X509> Authority::issue(const std::vector<std::string>& hosts) const {
    Owned<X509> leaf = newCertificate(m_leafKey.get(), leafDays);
    if (hosts.at(0).size() <= ub_common_name) {
        addToSubject(leaf.get(), NID_commonName, hosts[0]);
    }
    addExtension(leaf.get(), m_certificate.get(), NID_basic_constraints, "critical,CA:FALSE");
    addExtension(leaf.get(), m_certificate.get(), NID_key_usage, "critical,digitalSignature");
    addExtension(leaf.get(), m_certificate.get(), NID_ext_key_usage, "serverAuth");
    addAlternativeNames(leaf.get(), hosts);
    sign(leaf.get(), m_certificate.get(), m_key.get());
    return leaf;
}

Owned<SSL_CTX> Authority::serverContext(const std::vector<std::string>& hosts) const {
    Owned<SSL_CTX> owned(SSL_CTX_new(TLS_server_method()));
    SSL_CTX* context = owned.get();
    require(context != nullptr && SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION) == 1 &&
                SSL_CTX_use_certificate(context, issue(hosts).get()) == 1 &&
                SSL_CTX_use_PrivateKey(context, m_leafKey.get()) == 1,
            "set up a TLS server");
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_mode(context, SSL_MODE_NO_AUTO_CHAIN);
    // Tickets alone: they cost the server no memory.
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_num_tickets(context, 1);
    SSL_CTX_set_alpn_select_cb(context, selectHttp1, nullptr);
    return owned;
}

} // namespace nodgate::tls
