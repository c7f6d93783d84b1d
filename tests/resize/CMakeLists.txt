# The same behaviour is checked on the CPU, on the emulator at both plane sizes, and on a GPU.
add_library(resize_behaviour OBJECT behaviour/golden_test.cpp behaviour/property_test.cpp behaviour/hazard_test.cpp)
target_compile_options(resize_behaviour PRIVATE -O0)
target_link_libraries(resize_behaviour PUBLIC test_support rapidcheck)

tilesweep_test(resize resize_behaviour)
tilesweep_emulate(resize_test emulated_kernel.cpp)
add_subdirectory(gpu)
