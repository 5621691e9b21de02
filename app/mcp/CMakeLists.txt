nodgate_program(nodgate-mcp nodgate::confine nodgate::mcp nodgate::policy nodgate::rpc)
