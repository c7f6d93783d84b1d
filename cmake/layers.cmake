# tilesweep_layer(NAME [USES layer...] [EXCLUDE regex]) makes the current folder the static library
# tilesweep_NAME. Its headers are "tilesweep/NAME/...", and only targets that link it can include them.
function(tilesweep_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCLUDE" "USES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${arg_EXCLUDE}")
  endif()
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${root}/tilesweep)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/tilesweep/${name} SYMBOLIC)
  add_library(tilesweep_${name} STATIC ${sources})
  target_include_directories(tilesweep_${name} PUBLIC $<BUILD_INTERFACE:${root}>)
  target_compile_features(tilesweep_${name} PUBLIC cxx_std_20)
  list(TRANSFORM arg_USES PREPEND tilesweep_)
  target_link_libraries(tilesweep_${name} PUBLIC ${arg_USES})
endfunction()

# tilesweep_embed(TARGET FUNCTION FILE...) compiles text files into TARGET. The generated source defines
# std::span<const EmbeddedFile> tilesweep::FUNCTION(); names are relative to the project's root.
function(tilesweep_embed target function)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DFUNCTION=${function} -DOUTPUT=${output}
            "-DFILES=${ARGN}" -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${ARGN} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
