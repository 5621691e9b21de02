# The .deb is made once. Each script then tries it, unpacked, as a user who cannot see the checkout.
set(scripts ${CMAKE_CURRENT_SOURCE_DIR})
set(made ${CMAKE_CURRENT_BINARY_DIR}/made)

add_test(NAME package.make COMMAND ${scripts}/make.sh ${PROJECT_BINARY_DIR} ${made})
set_tests_properties(package.make PROPERTIES FIXTURES_SETUP deb TIMEOUT 300 SKIP_RETURN_CODE 77)

foreach(name IN ITEMS completion files main_job upgrade window)
    add_test(NAME package.${name} COMMAND ${scripts}/unpacked.sh ${made} ${name}.sh)
    set_tests_properties(package.${name} PROPERTIES FIXTURES_REQUIRED deb TIMEOUT 300 SKIP_RETURN_CODE 77)
endforeach()
