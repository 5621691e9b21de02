nodgate_tests(tunnel nodgate::remote nodgate::tunnel)
