nodgate_library(webhooks PUBLIC nodgate::telemetry PRIVATE PkgConfig::SODIUM)
