nodgate_program(nodgate-bench-echo nodgate::pty nodgate::test_harness)
