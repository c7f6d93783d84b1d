tilesweep_test(backends tilesweep_kernels ${CMAKE_DL_LIBS})
tilesweep_embed(backends_test probe_sources ${CMAKE_CURRENT_SOURCE_DIR}/probe.cuh)
