nodgate_tests(hooks nodgate::agents nodgate::hooks nodgate::test_harness)
