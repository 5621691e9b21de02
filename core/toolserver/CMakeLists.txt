nodgate_library(toolserver PUBLIC nodgate::base)
