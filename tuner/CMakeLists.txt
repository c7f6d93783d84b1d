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
