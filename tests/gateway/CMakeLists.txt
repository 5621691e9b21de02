nodgate_tests(gateway nodgate::gateway nodgate::policy nodgate::test_harness)
