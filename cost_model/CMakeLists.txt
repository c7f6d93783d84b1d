find_package(fmt REQUIRED GLOBAL)

tilesweep_layer(cost_model)
target_link_libraries(tilesweep_cost_model PUBLIC fmt::fmt)
