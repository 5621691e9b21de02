nodgate_library(remote PUBLIC nodgate::layout nodgate::provider nodgate::runtime PRIVATE nodgate::confine)
