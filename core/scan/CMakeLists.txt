pkg_check_modules(HYPERSCAN REQUIRED IMPORTED_TARGET GLOBAL libhs)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET GLOBAL re2)
pkg_check_modules(SCAN_CODECS REQUIRED IMPORTED_TARGET GLOBAL zlib libbrotlidec libzstd libutf8proc)

nodgate_library(scan PUBLIC nodgate::model PRIVATE PkgConfig::HYPERSCAN PkgConfig::RE2 PkgConfig::SCAN_CODECS)
target_compile_options(nodgate_scan PRIVATE ${NODGATE_SCANNER_OPTIONS})
