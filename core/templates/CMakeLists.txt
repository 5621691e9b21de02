nodgate_library(templates PUBLIC nodgate::base)
