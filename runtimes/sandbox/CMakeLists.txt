nodgate_library(sandbox PUBLIC nodgate::runtime PRIVATE nodgate::confine nodgate::layout)
