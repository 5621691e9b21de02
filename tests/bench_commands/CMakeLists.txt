nodgate_program(nodgate-bench-commands nodgate::process)
