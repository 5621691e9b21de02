nodgate_library(tether PUBLIC nodgate::base)
