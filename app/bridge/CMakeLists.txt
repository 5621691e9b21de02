nodgate_program(nodgate-bridge nodgate::confine nodgate::rpc nodgate::tunnel)
