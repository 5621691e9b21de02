nodgate_library(hooks PUBLIC nodgate::model)
