nodgate_library(agents PUBLIC nodgate::base PRIVATE nodgate::yaml)
nodgate_embed(nodgate_agents agents agents/*.yaml)
