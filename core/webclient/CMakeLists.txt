pkg_check_modules(CURL REQUIRED IMPORTED_TARGET GLOBAL libcurl>=7.77)

nodgate_library(webclient PUBLIC nodgate::base PRIVATE nodgate::tls PkgConfig::CURL)
