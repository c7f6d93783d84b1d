# Writes OUTPUT, which defines what version.hpp declares. It is left untouched while they stay the same.
if(EXISTS "${ROOT}/.git")
  execute_process(COMMAND git describe --always --dirty --abbrev=40 --exclude=* WORKING_DIRECTORY "${ROOT}"
                  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" @ONLY CONTENT [[
#include "tilesweep/sweeps/version.hpp"

const char* const tilesweep::sweeps::git_commit = "@commit@";
const char* const tilesweep::sweeps::tool_version = "@VERSION@";
]])
