nodgate_library(agents PUBLIC nodgate::base PRIVATE nodgate::yaml PkgConfig::RE2)
nodgate_embed(nodgate_agents agents agents/*.yaml)
