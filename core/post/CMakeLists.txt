nodgate_library(post PUBLIC nodgate::identity nodgate::model PRIVATE PkgConfig::SODIUM)
