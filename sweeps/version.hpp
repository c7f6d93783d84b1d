#pragma once

namespace tilesweep::sweeps {

/// Of the source that was built. The commit ends in "-dirty" after an edit, and is "" outside a repository.
extern const char* const git_commit;
extern const char* const tool_version;

}  // namespace tilesweep::sweeps
