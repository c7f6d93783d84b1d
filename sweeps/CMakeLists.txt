find_package(tomlplusplus REQUIRED)
find_package(cereal REQUIRED)

tilesweep_layer(sweeps USES tuner db)
# toml++'s headers without its shared library, so that the binary runs on a node that has no packages.
target_include_directories(tilesweep_sweeps SYSTEM PRIVATE
                           $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(tilesweep_sweeps PRIVATE cereal::cereal)

set(version ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
add_custom_target(
  tilesweep_version
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION} -DOUTPUT=${version} -P
          ${CMAKE_CURRENT_SOURCE_DIR}/version.cmake
  BYPRODUCTS ${version}
  VERBATIM)
target_sources(tilesweep_sweeps PRIVATE ${version})
add_dependencies(tilesweep_sweeps tilesweep_version)
