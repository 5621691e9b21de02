nodgate_tests(runs nodgate::test_harness)
