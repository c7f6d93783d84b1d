add_executable(c_api_example c_api/main.c)
target_link_libraries(c_api_example PRIVATE tilesweep::c)
add_test(NAME example.c_api COMMAND c_api_example)
set_tests_properties(example.c_api PROPERTIES PASS_REGULAR_EXPRESSION "\n0 1 3 4\n")
