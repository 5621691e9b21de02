nodgate_tests(yamledit nodgate::yamledit)
