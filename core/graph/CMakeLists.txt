nodgate_library(graph)
