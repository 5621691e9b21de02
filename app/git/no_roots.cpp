// Built with Mbed TLS, as Debian's is, libgit2 parses all of the system's root certificates as it starts,
// and has no option against it. That takes longer than most jobs do, and this worker has no network. The
// program's own definition takes the library's place, and libgit2 goes on trusting no root.

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int mbedtls_x509_crt_parse_file(void* /*chain*/, const char* /*path*/) {
    return -1;
}
