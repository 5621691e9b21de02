nodgate_library(policy PUBLIC nodgate::inspect nodgate::mcp nodgate::model nodgate::trust
    PRIVATE nodgate::injection nodgate::operations nodgate::scan nodgate::yaml)
nodgate_embed(nodgate_policy policies policies/*.yaml)
