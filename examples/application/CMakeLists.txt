# A project of its own. It fetches tilesweep where TILESWEEP_GIT_URL is given, and else takes the installed one.
cmake_minimum_required(VERSION 3.25)
project(application LANGUAGES C CXX)

set(TILESWEEP_GIT_URL "" CACHE STRING "Where to fetch tilesweep from")
set(TILESWEEP_GIT_TAG main CACHE STRING "The commit, tag or branch to fetch")
if(TILESWEEP_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(tilesweep GIT_REPOSITORY ${TILESWEEP_GIT_URL} GIT_TAG ${TILESWEEP_GIT_TAG})
  FetchContent_MakeAvailable(tilesweep)
else()
  find_package(tilesweep 0.1 REQUIRED)
endif()

# table.hpp is in the build folder: tilesweep sweep ../own_table/grid.toml && tilesweep emit --output BUILD/table.hpp
add_executable(own_table ../own_table/main.cpp)
target_include_directories(own_table PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(own_table PRIVATE tilesweep::tilesweep)

add_executable(c_api ../c_api/main.c)
target_link_libraries(c_api PRIVATE tilesweep::c)
