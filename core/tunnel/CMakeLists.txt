nodgate_library(tunnel PUBLIC nodgate::base)
