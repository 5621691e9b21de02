# nodgate_patterns(TARGET NAME) compiles resources/patterns/NAME.yaml for Hyperscan, into TARGET, as
#     const nodgate::scan::CompiledPatterns& nodgate::patterns::NAME();
# which its user declares. TARGET links nodgate::scan.
function(nodgate_patterns target name)
    set(input ${PROJECT_SOURCE_DIR}/resources/patterns/${name}.yaml)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/patterns_${name}.cpp)
    add_custom_command(OUTPUT ${output} COMMAND nodgate_patternc ${input} ${name} ${output}
        DEPENDS nodgate_patternc ${input} COMMENT "Compiling the patterns in ${name}.yaml" VERBATIM)
    target_sources(${target} PRIVATE ${output})
    set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
