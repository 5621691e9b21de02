nodgate_program(nodgate-git nodgate::mirror nodgate::review nodgate::rpc nodgate::confine)
