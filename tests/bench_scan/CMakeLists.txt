nodgate_program(nodgate-bench-scan nodgate::inspect nodgate::scan PkgConfig::RE2)
