find_package(nlohmann_json REQUIRED)

tilesweep_layer(db USES cost_model)
target_link_libraries(tilesweep_db PRIVATE nlohmann_json::nlohmann_json)
