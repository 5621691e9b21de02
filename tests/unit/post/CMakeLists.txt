nodgate_tests(post nodgate::policy nodgate::post nodgate::toolserver)
