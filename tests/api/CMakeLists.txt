# The REST API is tested through its Python client.
nodgate_python_tests(api ${PROJECT_SOURCE_DIR}/clients/python/tests)
