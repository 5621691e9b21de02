nodgate_program(nodgate-bench nodgate::localserver nodgate::process)
