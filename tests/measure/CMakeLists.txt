tilesweep_test(measure test_support tilesweep_cli_support nlohmann_json::nlohmann_json)
tilesweep_embed(measure_test sabotage_sources ${CMAKE_CURRENT_SOURCE_DIR}/sabotage.cuh)
tilesweep_emulate(measure_test emulated_stream.cpp)
