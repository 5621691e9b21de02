nodgate_tests(workflow nodgate::workflow)
