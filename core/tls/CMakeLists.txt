find_package(OpenSSL 3 REQUIRED)

nodgate_library(tls PUBLIC nodgate::base PRIVATE OpenSSL::SSL)
