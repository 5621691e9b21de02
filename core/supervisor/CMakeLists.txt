nodgate_library(supervisor PUBLIC nodgate::model PRIVATE nodgate::yaml)
