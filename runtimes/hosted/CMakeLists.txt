nodgate_library(hosted PUBLIC nodgate::provider
    PRIVATE nodgate::http nodgate::tether nodgate::tls PkgConfig::CURL)
add_dependencies(nodgate_hosted nodgate-porter)
