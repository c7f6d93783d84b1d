find_package(Threads REQUIRED)
find_path(TILESWEEP_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

tilesweep_layer(kernels USES cost_model EXCLUDE "/kernels/backends/(cuda/|hip/|cublaslt)")
include(backends/backends.cmake)
target_link_libraries(tilesweep_kernels PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(tilesweep_kernels PRIVATE -fopenmp-simd)
target_include_directories(tilesweep_kernels SYSTEM PUBLIC $<BUILD_INTERFACE:${TILESWEEP_XXHASH_INCLUDE_DIR}>)

# Device source is compiled at run time. An operation's host code is embedded too, for its kernel hash.
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS *.cuh *.hpp *.cpp)
list(FILTER embedded EXCLUDE REGEX "/kernels/(backends/.*|[^/]*)pp$")
tilesweep_embed(tilesweep_kernels kernel_sources ${embedded})

# The selects in these row loops vectorise only where comparisons cannot trap.
set_source_files_properties(resize/cpu_rows.cpp conv_transpose2d/cpu_tile.cpp
                            PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math;-ffp-contract=fast")
