nodgate_tests(kube nodgate::kube nodgate::test_harness)
add_dependencies(test_kube nodgate-provider)
