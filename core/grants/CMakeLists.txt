nodgate_library(grants PUBLIC nodgate::model PRIVATE nodgate::policy)
