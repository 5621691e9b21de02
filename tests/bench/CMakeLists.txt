find_package(OpenSSL 3 REQUIRED)

nodgate_program(nodgate-bench nodgate::localserver nodgate::policy nodgate::process OpenSSL::SSL)
