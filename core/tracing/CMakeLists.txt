nodgate_library(tracing PUBLIC nodgate::base)
