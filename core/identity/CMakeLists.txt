nodgate_library(identity PUBLIC nodgate::receipts nodgate::trust)
