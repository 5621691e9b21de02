# Stored samples, upgrades and the upkeep of the state, through the real command line.
nodgate_python_tests(upgrade ${CMAKE_CURRENT_SOURCE_DIR})
