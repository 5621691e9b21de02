nodgate_tests(teams nodgate::test_harness)
