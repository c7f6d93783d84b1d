#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace tilesweep {

/// A file that is open for appending, and locked against other threads and processes where the file system
/// allows. It is created if need be.
class FileLock {
 public:
  explicit FileLock(const char* path)
      : descriptor_(open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
    if (descriptor_ >= 0) flock(descriptor_, LOCK_EX);
  }
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock() {
    if (descriptor_ < 0) return;
    // A child that was forked meanwhile shares the lock, so closing alone would not release it.
    flock(descriptor_, LOCK_UN);
    close(descriptor_);
  }

  /// Negative, with errno set, where the file could not be opened.
  int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
};

}  // namespace tilesweep
