pkg_check_modules(LIBGIT2 REQUIRED IMPORTED_TARGET libgit2>=1.5)
find_package(ZLIB REQUIRED)

nodgate_library(review PUBLIC nodgate::workspace PRIVATE nodgate::inspect PkgConfig::LIBGIT2 ZLIB::ZLIB)
