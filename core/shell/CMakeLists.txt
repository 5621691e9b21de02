nodgate_library(shell PRIVATE nodgate::base nodgate::scan)
