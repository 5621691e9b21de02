nodgate_tests(browser nodgate::browser nodgate::cdp nodgate::grants nodgate::policy nodgate::rpc
    nodgate::test_harness Qt6::Gui)
target_compile_definitions(test_browser PRIVATE NODGATE_SCRIPTS="${CMAKE_CURRENT_SOURCE_DIR}/scripts")
