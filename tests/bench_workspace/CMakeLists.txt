nodgate_program(nodgate-bench-workspace nodgate::bench_support nodgate::rpc)
add_dependencies(nodgate-bench-workspace nodgate-git)
