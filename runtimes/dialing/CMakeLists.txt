nodgate_library(dialing PUBLIC nodgate::confine PRIVATE nodgate::tls)
