nodgate_library(mcp PUBLIC nodgate::inspect nodgate::shell PRIVATE nodgate::injection nodgate::scan)
nodgate_patterns(nodgate_mcp tools)
