nodgate_tests(mirror nodgate::mirror)
