# The readers that belong to a program, and so are in no library.
set(readers app/api/router app/broker/login_file app/browser/urls app/cli/bundle_frames app/cli/completion
    app/cli/man_page app/cli/verb app/gui/review/patch_lines app/gui/runs/command_words app/terminal_view/links
    app/terminal_view/logical_line runtimes/helper/tool_words)
list(TRANSFORM readers REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0.cpp")
add_executable(fuzz_parsers ${readers})
nodgate_configure(fuzz_parsers)
set(parts agents apitoken browser bundle cdp confine container dotfiles drafting emulator gateway grants highlight
    hooks hosted http identity injection kube mirror operations post process proxy review rpc scan skills ssh storage
    supervisor telemetry templates tether toolserver tunnel webhooks workflow yamledit)
list(TRANSFORM parts PREPEND nodgate::)
target_link_libraries(fuzz_parsers PRIVATE ${parts} PkgConfig::SCAN_CODECS PkgConfig::SODIUM Qt6::Core)
target_compile_options(fuzz_parsers PRIVATE -O0 -U_FORTIFY_SOURCE)
set_target_properties(fuzz_parsers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)

if(NODGATE_SANITIZE MATCHES address)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR}.a
        OUTPUT_VARIABLE libfuzzer OUTPUT_STRIP_TRAILING_WHITESPACE)
    target_link_libraries(fuzz_parsers PRIVATE ${libfuzzer})
    target_compile_definitions(fuzz_parsers PRIVATE NODGATE_LIBFUZZER)
    target_compile_options(fuzz_parsers PRIVATE -fsanitize=fuzzer-no-link)
endif()

add_test(NAME fuzz.replay COMMAND fuzz_parsers replay)
set_tests_properties(fuzz.replay PROPERTIES TIMEOUT ${NODGATE_TEST_SECONDS})
