nodgate_program(nodgate-bench-commands nodgate::bench_support)
