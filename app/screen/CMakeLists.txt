nodgate_program(nodgate-screen nodgate::emulator nodgate::rpc nodgate::confine)
