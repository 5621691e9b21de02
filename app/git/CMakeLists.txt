nodgate_program(nodgate-git nodgate::workspace nodgate::rpc nodgate::confine)
