nodgate_program(nodgate-gate nodgate::proxy nodgate::dialing nodgate::rpc nodgate::tls)
