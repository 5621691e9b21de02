find_package(Boost 1.81 CONFIG REQUIRED)

nodgate_library(proxy PUBLIC nodgate::proxies nodgate::policy nodgate::tracing nodgate::usage PRIVATE nodgate::gateway nodgate::hooks nodgate::http nodgate::operations nodgate::post nodgate::rpc nodgate::scan nodgate::tls nodgate::toolserver Boost::headers)
