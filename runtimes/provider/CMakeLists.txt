nodgate_library(provider PUBLIC nodgate::process)
