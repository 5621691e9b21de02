nodgate_tests(base nodgate::rpc)
