nodgate_tests(grants nodgate::grants nodgate::operations nodgate::policy)
