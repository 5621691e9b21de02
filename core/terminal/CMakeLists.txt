nodgate_library(terminal PUBLIC nodgate::base)
