nodgate_library(localserver PUBLIC nodgate::http nodgate::tls)
