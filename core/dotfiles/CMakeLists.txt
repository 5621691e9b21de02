find_package(tomlplusplus 3 CONFIG REQUIRED)

nodgate_library(dotfiles PUBLIC nodgate::agents PRIVATE nodgate::inspect nodgate::policy PkgConfig::RE2
    tomlplusplus::tomlplusplus)
