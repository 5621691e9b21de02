nodgate_library(supervisor PUBLIC nodgate::grants nodgate::model PRIVATE nodgate::yaml)
