nodgate_tests(hosted nodgate::hosted nodgate::tether nodgate::test_harness)
