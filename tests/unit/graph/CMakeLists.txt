nodgate_tests(graph nodgate::graph)
