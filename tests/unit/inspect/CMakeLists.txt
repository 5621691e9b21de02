pkg_check_modules(ENCODERS REQUIRED IMPORTED_TARGET zlib libbrotlienc libzstd)

nodgate_tests(inspect nodgate::inspect nodgate::scan PkgConfig::ENCODERS)
