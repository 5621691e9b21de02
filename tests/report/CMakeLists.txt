nodgate_tests(report nodgate::bundle nodgate::test_harness)
