find_package(CLI11 REQUIRED)

# The command again, with a worker that has faulty blueprints and more devices in place of the real one.
add_executable(tilesweep_faulty faulty/worker.cpp faulty/operation.cpp
                                "$<FILTER:$<TARGET_OBJECTS:tilesweep_cli>,EXCLUDE,/sweep_worker\\.cpp>")
set_target_properties(tilesweep_faulty PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_compile_options(tilesweep_faulty PRIVATE -O0)
target_include_directories(tilesweep_faulty PRIVATE ${PROJECT_SOURCE_DIR}/cli)
target_link_libraries(tilesweep_faulty PRIVATE $<TARGET_PROPERTY:tilesweep_cli,LINK_LIBRARIES>)
add_dependencies(tilesweep_faulty tilesweep_cli)
tilesweep_embed(tilesweep_faulty fault_sources ${CMAKE_CURRENT_SOURCE_DIR}/faulty/faults.cuh)

tilesweep_test(sweeps tilesweep_sweeps tilesweep_cli_support)
add_dependencies(sweeps_test tilesweep_faulty)
