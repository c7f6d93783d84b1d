find_package(benchmark REQUIRED)

# Each NAME.cpp is the program build/benchmarks/NAME_benchmark. It may define main().
file(GLOB programs CONFIGURE_DEPENDS *.cpp)
list(FILTER programs EXCLUDE REGEX "/stream_peer\\.cpp$")
foreach(program IN LISTS programs)
  cmake_path(GET program STEM name)
  string(REGEX REPLACE "_benchmark$" "" name ${name})
  add_executable(${name}_benchmark ${program})
  target_link_libraries(${name}_benchmark PRIVATE tilesweep::tilesweep benchmark::benchmark_main)
  if(TILESWEEP_TOOLS)
    target_link_libraries(${name}_benchmark PRIVATE $<TARGET_NAME_IF_EXISTS:tilesweep_sweeps>
                                                    $<TARGET_NAME_IF_EXISTS:tilesweep_db>)
  endif()
endforeach()

# The stream kernel for scripts, which load build/libtilesweep_stream.so beside libtilesweep.so.
add_library(tilesweep_stream MODULE stream_peer.cpp)
target_link_libraries(tilesweep_stream PRIVATE tilesweep_kernels)
target_link_options(tilesweep_stream PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined LINKER:-z,nodelete)
set_target_properties(tilesweep_stream PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
