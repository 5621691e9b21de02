pkg_check_modules(HYPERSCAN REQUIRED IMPORTED_TARGET GLOBAL libhs)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET GLOBAL re2)
pkg_check_modules(SCAN_CODECS REQUIRED IMPORTED_TARGET GLOBAL zlib libbrotlidec libzstd libutf8proc)
# Patterns are compiled during the build, and Hyperscan loads much faster without its compiler.
find_library(HYPERSCAN_RUNTIME NAMES hs_runtime hs HINTS ${HYPERSCAN_LIBRARY_DIRS} REQUIRED)

nodgate_library(scan PUBLIC nodgate::model PRIVATE ${HYPERSCAN_RUNTIME} PkgConfig::RE2 PkgConfig::SCAN_CODECS)
target_include_directories(nodgate_scan SYSTEM PRIVATE ${HYPERSCAN_INCLUDE_DIRS})
target_compile_options(nodgate_scan PRIVATE ${NODGATE_SCANNER_OPTIONS})
