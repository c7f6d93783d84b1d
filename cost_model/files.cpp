#include "tilesweep/cost_model/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

#include "tilesweep/cost_model/error.hpp"

namespace tilesweep {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

[[noreturn]] void reject(std::string_view verb, const fs::path& path) {
  const std::string reason = std::generic_category().message(errno);
  throw InputError(fmt::format("cannot {} {}: {}", verb, path.string(), reason));
}

void require_written(bool written, const fs::path& path) {
  const int error = errno;
  if (!written) throw std::system_error(error, std::generic_category(), "cannot write " + path.string());
}

void write_all(std::FILE* file, std::string_view contents, const fs::path& path) {
  require_written(
      contents.empty() || (std::fwrite(contents.data(), 1, contents.size(), file) == contents.size() &&
                           std::fflush(file) == 0),
      path);
}

/// Unlike fs::canonical, this follows a link whose target does not exist yet.
fs::path follow_links(fs::path path) {
  std::error_code ignored;
  for (int depth = 0; depth < 40 && fs::is_symlink(path, ignored); ++depth) {
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

}  // namespace

std::string read_file(const fs::path& path) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) reject("read", path);
  std::string contents;
  std::error_code no_size;
  if (const auto size = fs::file_size(path, no_size); !no_size) contents.reserve(size);
  std::array<char, 65536> block;
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    contents.append(block.data(), count);
  }
  if (std::ferror(file.get()) != 0) reject("read", path);
  return contents;
}

void write_file_atomically(const fs::path& path, std::string_view contents, Durability durability) {
  std::error_code ignored;
  const fs::file_status old = fs::status(path, ignored);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    const File file(std::fopen(path.c_str(), "wbe"));
    if (!file) reject("write", path);
    write_all(file.get(), contents, path);
    return;
  }
  const fs::path target = follow_links(path);
  // Process ids repeat across the nodes that share a folder, so the name is random.
  std::random_device random;
  const fs::path temporary =
      target.parent_path() / fmt::format(".tilesweep-{:08x}{:08x}", random(), random());
  File file(std::fopen(temporary.c_str(), "wbxe"));
  if (!file) reject("write", path);
  try {
    if (fs::exists(old)) fs::permissions(temporary, old.permissions(), ignored);
    write_all(file.get(), contents, path);
    require_written(durability == Durability::unsynced || fsync(fileno(file.get())) == 0, path);
    require_written(std::fclose(file.release()) == 0, path);
    if (std::rename(temporary.c_str(), target.c_str()) != 0) reject("write", path);
  } catch (...) {
    fs::remove(temporary, ignored);
    throw;
  }
}

}  // namespace tilesweep
