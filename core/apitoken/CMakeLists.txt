nodgate_library(apitoken PUBLIC nodgate::base PRIVATE PkgConfig::SODIUM)
