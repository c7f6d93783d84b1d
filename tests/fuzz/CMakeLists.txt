tilesweep_test(fuzz tilesweep_sweeps)
target_sources(fuzz_test PRIVATE ${PROJECT_SOURCE_DIR}/cli/npy/format.cpp ${PROJECT_SOURCE_DIR}/cli/npy/elements.cpp)
