pkg_check_modules(ARCHIVE REQUIRED IMPORTED_TARGET GLOBAL libarchive)
find_package(ZLIB REQUIRED)

nodgate_library(bundle PUBLIC nodgate::receipts PRIVATE nodgate::identity PkgConfig::ARCHIVE ZLIB::ZLIB)
