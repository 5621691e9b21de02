nodgate_tests(provider nodgate::ssh)
add_dependencies(test_provider nodgate-provider)
