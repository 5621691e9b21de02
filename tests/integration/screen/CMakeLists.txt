nodgate_tests(screen nodgate::terminal nodgate::test_harness)
