#include "tilesweep/tuner/problem_log.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "tilesweep/cost_model/error.hpp"
#include "tilesweep/tuner/file_lock.hpp"

namespace tilesweep {
namespace {

std::string grid_table(const Problem& problem) {
  std::string table = fmt::format("\n[[problems]]\nop = \"{}\"\n", problem.type().name);
  const Value* value = problem.record().values().data();
  for (const Field& field : problem.type().schema) {
    const char* quote = field.kind == FieldKind::integer || field.kind == FieldKind::boolean ? "" : "\"";
    table += fmt::format("{} = {}{}{}\n", field.name, quote, field.text(*value++), quote);
  }
  return table;
}

bool holds(int descriptor, off_t size, std::string_view text) {
  void* contents = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (contents == MAP_FAILED) return false;
  const bool found = memmem(contents, size, text.data(), text.size()) != nullptr;
  munmap(contents, size);
  return found;
}

}  // namespace

ProblemLog::ProblemLog(const Problem& problem) {
  const char* path = std::getenv("TILESWEEP_PROBLEM_LOG");
  if (path == nullptr || *path == '\0') return;
  path_ = std::filesystem::absolute(path);
  if (FileLock(path_.c_str()).descriptor() < 0) {
    throw InputError(
        fmt::format("TILESWEEP_PROBLEM_LOG={} cannot be written: {}", path, std::strerror(errno)));
  }
  table_ = grid_table(problem);
  pending_ = true;
}

void ProblemLog::append() const {
  const FileLock file(path_.c_str());
  const off_t size = lseek(file.descriptor(), 0, SEEK_END);
  if (holds(file.descriptor(), size, table_)) return;
  // A full disk must neither fail the launch nor leave half a table.
  if (write(file.descriptor(), table_.data(), table_.size()) != std::ssize(table_)) {
    [[maybe_unused]] const int ignored = ftruncate(file.descriptor(), size);
  }
}

}  // namespace tilesweep
