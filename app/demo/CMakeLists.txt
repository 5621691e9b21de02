pkg_check_modules(LIBGIT2 REQUIRED IMPORTED_TARGET libgit2)

nodgate_program(nodgate-demo
    nodgate::confine nodgate::localserver nodgate::process nodgate::rpc PkgConfig::LIBGIT2)
nodgate_embed(nodgate-demo demo demo/*.sh)
