nodgate_tests(proxy nodgate::proxy nodgate::localserver)
add_dependencies(test_proxy nodgate-gate)
# It only waits, for longer than any other runs, so it starts first.
set_tests_properties(proxy.silence PROPERTIES COST 1000)
