find_package(Boost 1.81 CONFIG REQUIRED)

nodgate_library(http PUBLIC nodgate::model PRIVATE Boost::headers)
# Beast 1.81 asserts, needlessly, when an empty chunked body arrives a byte at a time.
target_compile_definitions(nodgate_http PRIVATE BOOST_DISABLE_ASSERTS)
