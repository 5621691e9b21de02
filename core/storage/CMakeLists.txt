nodgate_library(storage PUBLIC nodgate::store PRIVATE nodgate::yaml nodgate::yamledit)
