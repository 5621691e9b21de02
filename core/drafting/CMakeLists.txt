nodgate_library(drafting PUBLIC nodgate::policy PRIVATE nodgate::operations nodgate::yaml)
