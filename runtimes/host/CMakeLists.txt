nodgate_library(host PUBLIC nodgate::runtime)
