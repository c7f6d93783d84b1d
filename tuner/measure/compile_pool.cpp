#include "tilesweep/tuner/measure/compile_pool.hpp"

#include <sys/resource.h>

#include <algorithm>

#include "tilesweep/kernels/backends/cpu_device.hpp"

namespace tilesweep {

CompilePool::~CompilePool() { drain(); }

void CompilePool::submit(std::span<const KernelSpec> specs, Lane lane) {
  // A CPU has nothing to compile, and no core to spare while it measures.
  if (device_.hardware().is_cpu()) return;
  const std::scoped_lock lock(mutex_);
  if (threads_.empty()) {
    for (std::int64_t cores = describe_cpu().hardware.max_units; cores > 0; --cores) {
      threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
    }
  }
  for (const KernelSpec& spec : specs) {
    const auto entry = stages_.try_emplace(spec, Stage::idle).first;
    if (entry->second > (lane == now ? Stage::queued : Stage::idle)) continue;
    entry->second = Stage::queued;
    lanes_.at(lane).push_back(entry);
    submitted_.notify_one();
  }
}

void CompilePool::wait(std::span<const KernelSpec> specs) {
  std::unique_lock lock(mutex_);
  for (const KernelSpec& spec : specs) {
    const auto entry = stages_.find(spec);
    if (entry == stages_.end()) continue;
    compiled_.wait(lock, [&] { return entry->second == Stage::idle || entry->second == Stage::done; });
  }
}

void CompilePool::drop(Lane lane) {
  for (const auto& entry : lanes_.at(lane)) {
    if (entry->second == Stage::queued) entry->second = Stage::idle;
  }
  lanes_.at(lane).clear();
}

void CompilePool::drop_now() {
  const std::scoped_lock lock(mutex_);
  drop(now);
}

void CompilePool::drain() {
  std::unique_lock lock(mutex_);
  drop(now);
  drop(later);
  compiled_.wait(lock, [&] { return compiling_ == 0; });
}

void CompilePool::work(const std::stop_token& stop) {
  // Linux applies this to the one thread. The thread that feeds the device must never wait for a core.
  setpriority(PRIO_PROCESS, 0, 19);
  std::unique_lock lock(mutex_);
  while (submitted_.wait(lock, stop, [&] { return !lanes_[now].empty() || !lanes_[later].empty(); })) {
    auto& lane = lanes_.at(lanes_[now].empty() ? later : now);
    const auto entry = lane.front();
    lane.pop_front();
    if (entry->second != Stage::queued) continue;
    entry->second = Stage::compiling;
    ++compiling_;
    lock.unlock();
    try {
      device_.compile(entry->first);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): load() meets the same error.
    }
    lock.lock();
    entry->second = Stage::done;
    --compiling_;
    compiled_.notify_all();
  }
}

}  // namespace tilesweep
