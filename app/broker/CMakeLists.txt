pkg_check_modules(BROKER REQUIRED IMPORTED_TARGET libsecret-1)

nodgate_program(nodgate-broker nodgate::agents nodgate::dialing nodgate::rpc nodgate::webclient PkgConfig::BROKER)
