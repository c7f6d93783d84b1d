tilesweep_test(backends tilesweep_tuner tilesweep_cli_support)
tilesweep_embed(backends_test probe_sources ${CMAKE_CURRENT_SOURCE_DIR}/probe.cuh)

add_library(fake_rocblas MODULE fake/rocblas.cpp)
set_target_properties(fake_rocblas PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(backends_test fake_rocblas)
