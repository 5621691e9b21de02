nodgate_library(supervisor PUBLIC nodgate::model)
