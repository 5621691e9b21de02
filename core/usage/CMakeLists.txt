nodgate_library(usage PUBLIC nodgate::base)
