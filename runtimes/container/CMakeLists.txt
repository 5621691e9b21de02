nodgate_library(container PUBLIC nodgate::runtime PRIVATE nodgate::confine nodgate::layout)
