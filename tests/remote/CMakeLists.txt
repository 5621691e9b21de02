nodgate_tests(remote nodgate::provider nodgate::pty nodgate::test_harness)
