nodgate_tests(broker nodgate::proxies nodgate::scan nodgate::test_harness)
