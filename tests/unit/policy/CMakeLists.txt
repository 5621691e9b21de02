nodgate_tests(policy nodgate::policy nodgate::yaml)
add_dependencies(test_policy nodgate)
