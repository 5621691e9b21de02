nodgate_library(proxies PUBLIC nodgate::model PRIVATE nodgate::operations)
