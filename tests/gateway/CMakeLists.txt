nodgate_tests(gateway nodgate::gateway nodgate::policy nodgate::templates nodgate::test_harness nodgate::workflow)
