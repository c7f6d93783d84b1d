find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(nlohmann_json REQUIRED)
include(GoogleTest)

# tilesweep_test(NAME [library...]) builds the current folder's .cpp files as build/tests/NAME_test.
function(tilesweep_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_test ${sources})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_compile_options(${name}_test PRIVATE -O0)
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_test PRIVATE ${ARGN} GTest::gmock GTest::gtest_main rapidcheck)
  # Tests name their files from the project's root, so that the binaries also run in a copy of the tree.
  gtest_discover_tests(${name}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600 ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

# tilesweep_emulate(TARGET FILE...) compiles files that include "support/emulated_kernel.hpp" and then
# device source, under AddressSanitizer and UBSan. The CUDA driver does not start under AddressSanitizer,
# so GPU tests need a program of their own.
function(tilesweep_emulate target)
  set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=all)
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "-O1;-g1;-fno-strict-aliasing;${sanitize}")
  target_link_options(${target} PRIVATE ${sanitize})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
