#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "tilesweep/kernels/backends/gpu_context.hpp"
#include "tilesweep/kernels/device.hpp"

namespace tilesweep {

/// Each buffer is an allocation of its own, so that a memory checker knows its bounds. The driver's free
/// waits for the launches in flight, which makes it safe but slow; small buffers are freed in batches.
template <class Api>
class GpuMemory {
 public:
  explicit GpuMemory(GpuContext<Api>& context) : context_(context) { retired_.reserve(batch_count); }

  Buffer allocate(std::size_t bytes) {
    const GpuAccess access(context_);
    typename Api::Address address{};
    const auto& call = context_.api.allocate;
    const auto attempt = [&] { return call.unchecked(&address, std::max<std::size_t>(bytes, 1)); };
    std::unique_lock lock(context_.mutex);
    auto result = attempt();
    if (result == Api::out_of_memory && !retired_.empty()) {
      free_retired();
      result = attempt();
    }
    lock.unlock();
    if (result == Api::out_of_memory) {
      throw OutOfMemory(fmt::format("{} cannot allocate {} bytes: out of memory", call.name, bytes));
    }
    call.check(result);
    return {reinterpret_cast<std::byte*>(address),
            [this, address, bytes](std::byte*) { retire(address, bytes); }};
  }

 private:
  static constexpr std::size_t batch_count = 256;
  static constexpr std::size_t batch_bytes = std::size_t{8} << 20;

  void retire(typename Api::Address address, std::size_t bytes) {
    const std::lock_guard lock(context_.mutex);
    retired_.push_back(address);
    retired_bytes_ += bytes;
    if (retired_.size() == batch_count || retired_bytes_ >= batch_bytes) free_retired();
  }

  void free_retired() {
    const GpuAccess access(context_);
    // After a fault, or at exit, there is nothing left to free.
    for (const auto address : retired_) context_.api.free.attempt(address);
    retired_.clear();
    retired_bytes_ = 0;
  }

  GpuContext<Api>& context_;
  std::vector<typename Api::Address> retired_;
  std::size_t retired_bytes_ = 0;
};

}  // namespace tilesweep
