nodgate_tests(loop nodgate::loop)
