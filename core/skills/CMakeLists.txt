nodgate_library(skills PUBLIC nodgate::policy nodgate::receipts PRIVATE nodgate::injection nodgate::yaml)
