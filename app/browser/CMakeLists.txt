find_package(JPEG REQUIRED)
find_package(OpenSSL 3 REQUIRED)

nodgate_program(nodgate-browser nodgate::browser nodgate::cdp nodgate::dialing nodgate::http nodgate::operations
    nodgate::proxy nodgate::rpc nodgate::webclient JPEG::JPEG OpenSSL::Crypto PkgConfig::CURL)
