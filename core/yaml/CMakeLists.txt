pkg_check_modules(YAML_CPP REQUIRED IMPORTED_TARGET GLOBAL yaml-cpp>=0.7)

nodgate_library(yaml PUBLIC nodgate::base PRIVATE PkgConfig::YAML_CPP)
