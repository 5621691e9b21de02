nodgate_program(nodgate-git nodgate::review nodgate::rpc nodgate::confine)
