find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(tilesweep_cli ${sources})
set_target_properties(tilesweep_cli PROPERTIES OUTPUT_NAME tilesweep RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(tilesweep_cli PRIVATE tilesweep_sweeps CLI11::CLI11 nlohmann_json::nlohmann_json)

# A subcommand is wiring only, and optimising CLI11 once for each would double the time of the build.
file(GLOB wiring CONFIGURE_DEPENDS commands/*.cpp *.cpp)
set_source_files_properties(${wiring} PROPERTIES COMPILE_OPTIONS -O0)
# The linker keeps the first copy of a template that it meets, so the optimised layers go before the wiring.
set(layers cost_model kernels tuner db sweeps)
list(TRANSFORM layers REPLACE ".+" "$<TARGET_FILE:tilesweep_\\0>")
target_link_options(tilesweep_cli PRIVATE LINKER:--whole-archive ${layers} LINKER:--no-whole-archive)
