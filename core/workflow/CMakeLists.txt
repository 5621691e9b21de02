nodgate_library(workflow PUBLIC nodgate::tracing nodgate::trust nodgate::yaml PRIVATE nodgate::grants)
