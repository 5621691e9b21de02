nodgate_library(test_harness PUBLIC nodgate::localserver nodgate::process nodgate::test_support)
add_dependencies(nodgate_test_harness
    nodgate nodgate-api nodgate-bridge nodgate-far nodgate-broker nodgate-browser nodgate-courier nodgate-daemon nodgate-demo
    nodgate-gate nodgate-git nodgate-helper nodgate-mcp nodgate-provider nodgate-screen)
