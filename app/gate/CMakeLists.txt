nodgate_program(nodgate-gate nodgate::proxy nodgate::confine nodgate::rpc nodgate::tls)
