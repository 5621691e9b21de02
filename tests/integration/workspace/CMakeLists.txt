nodgate_tests(workspace nodgate::rpc)
add_dependencies(test_workspace nodgate-git)
