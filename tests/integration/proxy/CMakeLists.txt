nodgate_tests(proxy nodgate::proxy nodgate::localserver)
add_dependencies(test_proxy nodgate-gate)
