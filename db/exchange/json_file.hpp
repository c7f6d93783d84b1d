#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

namespace tilesweep::db {

/// Reads JSON as Python writes it, plain or gzipped. `cut_short` tells of a Kernel Tuner cache that was never
/// closed; an entry that the end cuts in two is left out. Throws InputError.
nlohmann::json read_json_file(const std::filesystem::path& file, bool& cut_short);

}  // namespace tilesweep::db
