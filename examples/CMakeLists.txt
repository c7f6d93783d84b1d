add_executable(c_api_example c_api/main.c)
target_link_libraries(c_api_example PRIVATE tilesweep::c)
add_test(NAME example.c_api COMMAND c_api_example)
set_tests_properties(example.c_api PROPERTIES PASS_REGULAR_EXPRESSION "\n0 1 3 4\n")

# The table is measured on this machine as a part of the build. An application would commit it instead.
set(table ${CMAKE_CURRENT_BINARY_DIR}/table.hpp)
add_custom_command(
  OUTPUT ${table}
  COMMAND ${CMAKE_COMMAND} -E rm -f own_table.db ${table}
  COMMAND tilesweep_cli sweep ${CMAKE_CURRENT_SOURCE_DIR}/own_table/grid.toml --device cpu --db own_table.db
  COMMAND tilesweep_cli emit --db own_table.db --output ${table}
  DEPENDS tilesweep_cli own_table/grid.toml
  VERBATIM)
add_executable(own_table_example own_table/main.cpp ${table})
target_include_directories(own_table_example PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(own_table_example PRIVATE tilesweep::tilesweep)
add_test(NAME example.own_table COMMAND own_table_example)
set_tests_properties(example.own_table PROPERTIES PASS_REGULAR_EXPRESSION "table: entry for .*\nthe last output is 0.5\n")
