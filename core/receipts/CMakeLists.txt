nodgate_library(receipts PUBLIC nodgate::model nodgate::store PRIVATE PkgConfig::SODIUM)
