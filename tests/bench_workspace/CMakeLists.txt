nodgate_program(nodgate-bench-workspace nodgate::process nodgate::rpc)
add_dependencies(nodgate-bench-workspace nodgate-git)
