nodgate_library(highlight PUBLIC nodgate::base)
