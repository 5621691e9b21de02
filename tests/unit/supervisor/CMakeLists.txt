nodgate_tests(supervisor nodgate::agents nodgate::policy nodgate::supervisor)
