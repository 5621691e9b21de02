nodgate_program(nodgate-bench-workflow nodgate::bench_support)
