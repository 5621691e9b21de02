pkg_check_modules(YAML_EVENTS REQUIRED IMPORTED_TARGET yaml-cpp>=0.7)

nodgate_library(yamledit PUBLIC nodgate::base PRIVATE nodgate::yaml PkgConfig::YAML_EVENTS)
