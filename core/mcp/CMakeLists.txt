nodgate_library(mcp PUBLIC nodgate::inspect PRIVATE nodgate::injection nodgate::scan)
nodgate_patterns(nodgate_mcp tools)
