#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tilesweep {

/// The whole of a file or pipe. Throws InputError, naming the path and the reason.
std::string read_file(const std::filesystem::path& path);

/// Whether a file must reach the disk before it takes its name. A cache that checks its entries need not
/// wait.
enum class Durability { synced, unsynced };

/// Readers see the old contents or the new, never a part. A replaced file keeps its permissions, a symbolic
/// link is followed, and a device or pipe is written in place. Throws InputError where the path cannot be
/// created, and std::system_error where writing fails.
void write_file_atomically(const std::filesystem::path& path, std::string_view contents,
                           Durability durability = Durability::synced);

}  // namespace tilesweep
