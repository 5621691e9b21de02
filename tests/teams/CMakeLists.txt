nodgate_tests(teams nodgate::bundle nodgate::identity nodgate::test_harness)
target_compile_definitions(test_teams PRIVATE NODGATE_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
