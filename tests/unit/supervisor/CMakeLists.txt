nodgate_tests(supervisor nodgate::agents nodgate::supervisor)
