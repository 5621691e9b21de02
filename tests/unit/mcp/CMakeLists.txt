nodgate_tests(mcp nodgate::mcp nodgate::injection nodgate::scan)
target_compile_definitions(test_mcp PRIVATE MCP_CORPUS="${CMAKE_CURRENT_SOURCE_DIR}/corpus")
