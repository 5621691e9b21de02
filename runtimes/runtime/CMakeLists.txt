nodgate_library(runtime PUBLIC nodgate::process)
