#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tilesweep/tuner/fit/swept.hpp"

namespace tilesweep::sweeps {

/// The results of `runs`, each an id or a label, or by default of each device model's latest complete run,
/// ordered by device model and operation. Where runs share a problem, the later run counts. Throws InputError
/// where there is no winner at all, or where the runs mix cache modes or versions of an operation's kernels.
std::vector<SweptOperation> read_swept(const std::filesystem::path& database,
                                       const std::vector<std::string>& runs);

}  // namespace tilesweep::sweeps
