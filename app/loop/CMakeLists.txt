nodgate_library(loop PUBLIC nodgate::process nodgate::rpc PRIVATE Qt6::Core)
