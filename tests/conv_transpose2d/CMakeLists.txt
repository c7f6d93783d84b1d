# The same behaviour is checked on the CPU, on the emulator at both plane sizes, and on a GPU.
add_library(conv_behaviour OBJECT behaviour/behaviour_test.cpp)
target_compile_options(conv_behaviour PRIVATE -O0)
target_link_libraries(conv_behaviour PUBLIC test_support rapidcheck)

tilesweep_test(conv_transpose2d conv_behaviour)
tilesweep_emulate(conv_transpose2d_test emulated_kernels.cpp)
add_subdirectory(gpu)
