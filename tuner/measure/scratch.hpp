#pragma once

#include "tilesweep/kernels/device.hpp"

namespace tilesweep {

/// Device memory that only grows, so that a sweep rarely allocates.
class Scratch {
 public:
  /// Returns whether the memory is new. Throws OutOfMemory, and then holds nothing.
  bool reserve(Device& device, std::int64_t bytes) {
    if (bytes <= bytes_) return false;
    *this = {};
    buffer_ = device.allocate(static_cast<std::size_t>(bytes));
    bytes_ = bytes;
    return true;
  }

  std::byte* data() const { return buffer_.get(); }

 private:
  Buffer buffer_;
  std::int64_t bytes_ = 0;
};

}  // namespace tilesweep
