nodgate_library(gateway PUBLIC nodgate::inspect)
