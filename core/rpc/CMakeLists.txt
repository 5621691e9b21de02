nodgate_library(rpc PUBLIC nodgate::base)
