nodgate_library(model PUBLIC nodgate::base)
