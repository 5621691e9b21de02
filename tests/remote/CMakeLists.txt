nodgate_tests(remote nodgate::provider nodgate::pty nodgate::templates nodgate::test_harness nodgate::workflow)
