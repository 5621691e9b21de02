nodgate_library(test_support PUBLIC nodgate::rpc Qt6::Test)
target_compile_definitions(nodgate_test_support PUBLIC
    NODGATE_BUILD_DIR="${PROJECT_BINARY_DIR}" NODGATE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
