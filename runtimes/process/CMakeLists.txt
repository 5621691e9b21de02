nodgate_library(process PUBLIC nodgate::base)
