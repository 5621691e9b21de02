nodgate_program(nodgate-provider nodgate::provider)

# Each adapter is a folder of runtimes/, and has a file here that adds it.
foreach(adapter IN ITEMS ssh kube hosted)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${adapter}.cpp)
        target_link_libraries(nodgate-provider PRIVATE nodgate::${adapter})
    endif()
endforeach()
