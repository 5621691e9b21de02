nodgate_library(layout PUBLIC nodgate::runtime)
