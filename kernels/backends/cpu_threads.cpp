#include "tilesweep/kernels/backends/cpu_threads.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <memory>
#include <thread>
#include <vector>

namespace tilesweep {
namespace {

enum class Stage { idle, offered, running, dismissed };

/// One share of a launch. Whoever moves it from `offered` to `running` does the work.
struct alignas(64) Share {
  std::atomic<Stage> stage = Stage::idle;
  std::atomic<int> sleepers = 0;
  HostKernel kernel = nullptr;
  const void* params = nullptr;
  std::int64_t begin = 0;
  std::int64_t end = 0;

  void set(Stage next) {
    stage = next;
    if (sleepers > 0) syscall(SYS_futex, &stage, FUTEX_WAKE_PRIVATE, 2);
  }

  void run_if_offered() {
    Stage expected = Stage::offered;
    if (!stage.compare_exchange_strong(expected, Stage::running)) return;
    for (std::int64_t cube = begin; cube < end; ++cube) kernel(params, cube);
    set(Stage::idle);
  }

  /// Waking a sleeper takes longer than a small launch, so it polls first. std::atomic::wait would yield,
  /// which on a busy core gives a whole time slice away.
  void wait_while(Stage current) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
    while (stage == current) {
      if (std::chrono::steady_clock::now() < deadline) continue;
      ++sleepers;
      syscall(SYS_futex, &stage, FUTEX_WAIT_PRIVATE, current, nullptr);
      --sleepers;
    }
  }
};

/// Its thread is detached, because a forked child could never join it.
class Helper {
 public:
  Helper() {
    std::thread([share = share_] {
      while (share->stage != Stage::dismissed) {
        share->run_if_offered();
        share->wait_while(Stage::running);
        share->wait_while(Stage::idle);
      }
    }).detach();
  }
  Helper(Helper&&) = default;
  ~Helper() {
    if (share_) share_->set(Stage::dismissed);
  }

  Share& share() const { return *share_; }

 private:
  std::shared_ptr<Share> share_ = std::make_shared<Share>();
};

}  // namespace

void run_on_threads(HostKernel kernel, const void* params, std::int64_t cubes, std::int64_t threads) {
  thread_local std::vector<Helper> helpers;
  const std::int64_t shares = std::max<std::int64_t>(std::min(threads, cubes), 1);
  while (std::ssize(helpers) < shares - 1) helpers.emplace_back();
  for (std::int64_t i = 1; i < shares; ++i) {
    Share& share = helpers[i - 1].share();
    share.kernel = kernel;
    share.params = params;
    share.begin = cubes * i / shares;
    share.end = cubes * (i + 1) / shares;
    share.set(Stage::offered);
  }
  for (std::int64_t cube = 0, end = cubes / shares; cube < end; ++cube) kernel(params, cube);
  for (std::int64_t i = 1; i < shares; ++i) helpers[i - 1].share().run_if_offered();
  for (std::int64_t i = 1; i < shares; ++i) helpers[i - 1].share().wait_while(Stage::running);
}

}  // namespace tilesweep
