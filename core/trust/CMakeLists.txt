nodgate_library(trust PUBLIC nodgate::model PRIVATE nodgate::yaml)
