pkg_check_modules(LIBGIT2 REQUIRED IMPORTED_TARGET libgit2>=1.5)
find_package(Boost 1.81 CONFIG REQUIRED)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(ZLIB REQUIRED)

nodgate_library(workspace PUBLIC nodgate::base Boost::headers
    PRIVATE PkgConfig::LIBGIT2 OpenSSL::Crypto ZLIB::ZLIB)
