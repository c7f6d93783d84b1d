tilesweep_test(measure test_support tilesweep_cli_support nlohmann_json::nlohmann_json)
tilesweep_embed(measure_test sabotage_sources ${CMAKE_CURRENT_SOURCE_DIR}/sabotage.cuh)
