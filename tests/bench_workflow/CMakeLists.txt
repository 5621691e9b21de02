nodgate_program(nodgate-bench-workflow nodgate::process)
