#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>
#include <tuple>

#include "tilesweep/kernels/device.hpp"

namespace tilesweep {

/// Fills a device's compile cache on background threads. A kernel that fails here is left for load() to
/// report. The device must outlive it.
class CompilePool {
 public:
  /// `now` is the problem that is being tuned; `later` is all coming ones.
  enum Lane { now, later };

  explicit CompilePool(Device& device) : device_(device) {}
  ~CompilePool();

  /// A kernel that is done or under way is not compiled again.
  void submit(std::span<const KernelSpec> specs, Lane lane);
  /// Returns when none of these is queued or under way.
  void wait(std::span<const KernelSpec> specs);
  /// Forgets what is still queued for `now`, even where it is queued for `later` as well.
  void drop_now();
  /// Forgets all that is queued, and waits for what is under way.
  void drain();

 private:
  enum class Stage { idle, queued, compiling, done };
  struct Order {
    bool operator()(const KernelSpec& a, const KernelSpec& b) const {
      return std::tie(a.config, a.max_units, a.min_cubes, a.entry, a.source) <
             std::tie(b.config, b.max_units, b.min_cubes, b.entry, b.source);
    }
  };
  using Stages = std::map<KernelSpec, Stage, Order>;

  void work(const std::stop_token& stop);
  void drop(Lane lane);

  Device& device_;
  std::mutex mutex_;
  std::condition_variable_any submitted_;
  std::condition_variable compiled_;
  Stages stages_;
  std::array<std::deque<Stages::iterator>, 2> lanes_;
  int compiling_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace tilesweep
