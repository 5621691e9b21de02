nodgate_tests(supervisor nodgate::policy nodgate::supervisor nodgate::templates)
