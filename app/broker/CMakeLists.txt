pkg_check_modules(BROKER REQUIRED IMPORTED_TARGET libsecret-1)

nodgate_program(nodgate-broker nodgate::agents nodgate::confine nodgate::rpc nodgate::tls nodgate::webclient PkgConfig::BROKER)
# A refresh needs of the system what the gate does.
target_sources(nodgate-broker PRIVATE ../gate/access.cpp)
