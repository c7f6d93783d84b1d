#pragma once

#include <cstdio>

#include "tilesweep/db/store/store.hpp"

namespace tilesweep::db {

/// Batches that wait on disk while another connection holds the database. The file is locked, so that a shard
/// has one writer, and it is removed at the end if it is empty.
class Spool {
 public:
  /// Throws InputError where another writer has it.
  explicit Spool(std::filesystem::path path);
  ~Spool();

  bool empty() const { return std::filesystem::file_size(path_) == 0; }
  /// Returns once they are on the disk.
  void append(const std::vector<Batch>& batches);
  /// In order, up to one that a kill cut short.
  void for_each(const std::function<void(const Batch&)>& visit) const;
  void clear();

 private:
  void check(bool succeeded) const;

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace tilesweep::db
