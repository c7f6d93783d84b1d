# tilesweep::tilesweep is static and needs threads. A project in C links tilesweep::c, which needs nothing.
if(CMAKE_CXX_COMPILER_LOADED)
  include(CMakeFindDependencyMacro)
  find_dependency(Threads)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/tilesweep-targets.cmake)
