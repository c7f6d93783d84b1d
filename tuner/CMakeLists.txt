set(TILESWEEP_TABLE "" CACHE FILEPATH "A header from `tilesweep emit`, to build in as the default table")

tilesweep_layer(tuner USES kernels EXCLUDE "/c_api\\.cpp$")
target_include_directories(tilesweep_tuner PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
add_library(tilesweep::tilesweep ALIAS tilesweep_tuner)

set(table ${CMAKE_CURRENT_SOURCE_DIR}/tables/default.hpp)
if(TILESWEEP_TABLE)
  file(REAL_PATH "${TILESWEEP_TABLE}" table BASE_DIRECTORY ${CMAKE_SOURCE_DIR})
  if(NOT EXISTS "${table}")
    message(FATAL_ERROR "TILESWEEP_TABLE=${TILESWEEP_TABLE} does not exist")
  endif()
endif()
set_source_files_properties(table/default_table.cpp PROPERTIES COMPILE_DEFINITIONS "TILESWEEP_TABLE=\"${table}\"")

# The C API. It stays loaded once it is opened, because its devices and threads last as long as the process.
add_library(tilesweep_shared SHARED c_api.cpp)
add_library(tilesweep::c ALIAS tilesweep_shared)
target_include_directories(tilesweep_shared PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(tilesweep_shared PRIVATE tilesweep_tuner)
target_link_options(tilesweep_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                                             LINKER:--no-undefined LINKER:-z,nodelete)
set_target_properties(tilesweep_shared PROPERTIES OUTPUT_NAME tilesweep LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                                  SOVERSION ${PROJECT_VERSION_MAJOR}
                                                  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
