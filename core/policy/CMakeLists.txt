nodgate_library(policy PUBLIC nodgate::model PRIVATE nodgate::yaml)
nodgate_embed(nodgate_policy policies policies/*.yaml)
