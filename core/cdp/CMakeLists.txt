nodgate_library(cdp PUBLIC nodgate::model PRIVATE nodgate::operations)
