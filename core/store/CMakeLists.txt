pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET GLOBAL sqlite3)

nodgate_library(store PUBLIC nodgate::base PRIVATE PkgConfig::SQLITE)
