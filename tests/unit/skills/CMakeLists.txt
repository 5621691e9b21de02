nodgate_tests(skills nodgate::skills)
