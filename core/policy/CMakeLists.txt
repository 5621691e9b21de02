nodgate_library(policy PUBLIC nodgate::model PRIVATE nodgate::operations nodgate::yaml)
nodgate_embed(nodgate_policy policies policies/*.yaml)
