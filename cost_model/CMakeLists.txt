find_package(fmt REQUIRED GLOBAL)

tilesweep_layer(cost_model)
# Header-only, so that the binaries can be copied to a node that has no packages.
target_link_libraries(tilesweep_cost_model PUBLIC $<BUILD_INTERFACE:fmt::fmt-header-only>)
