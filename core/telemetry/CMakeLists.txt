nodgate_library(telemetry PUBLIC nodgate::model nodgate::store nodgate::tracing PRIVATE nodgate::yaml nodgate::yamledit)
