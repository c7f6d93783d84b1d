#include "support/emulator.hpp"

#include <ucontext.h>

#include <cstring>
#include <map>
#include <new>

#include "tilesweep/kernels/device/prelude.cuh"

// Weak, since only some test programs have AddressSanitizer, which must be told of each change of stack.
extern "C" {
__attribute__((weak)) void __sanitizer_start_switch_fiber(void**, const void*, std::size_t);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void*, const void**, std::size_t*);
}

namespace tilesweep::testing {
namespace {

constexpr std::size_t stack_bytes = 256 << 10;

std::map<std::string_view, const EmulatedEntry*>& entries() {
  static std::map<std::string_view, const EmulatedEntry*> all;
  return all;
}

struct Fibre {
  ucontext_t context{};
  const void* stack = nullptr;
  std::size_t stack_size = 0;
  bool finished = false;
};

/// The launch that is running. There is one at a time.
struct Running {
  const EmulatedEntry* entry;
  const void* params;
  int plane_size, units, cubes, cube, unit;
  Buffer shared;
  Fibre scheduler;
  std::vector<Fibre> fibres;
} running;

void finish_switch(Fibre* from) {
  if (__sanitizer_finish_switch_fiber == nullptr) return;
  __sanitizer_finish_switch_fiber(nullptr, from != nullptr ? &from->stack : nullptr,
                                  from != nullptr ? &from->stack_size : nullptr);
}

void switch_fibre(Fibre& from, Fibre& to) {
  void* fake_stack = nullptr;
  if (__sanitizer_start_switch_fiber != nullptr)
    __sanitizer_start_switch_fiber(&fake_stack, to.stack, to.stack_size);
  // Not swapcontext: AddressSanitizer's wrapper of it wipes the whole stack's shadow each time.
  volatile bool resumed = false;
  getcontext(&from.context);
  if (!resumed) {
    resumed = true;
    setcontext(&to.context);
  }
  if (__sanitizer_finish_switch_fiber != nullptr)
    __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
}

/// A fibre serves its unit of every cube.
void fibre_main() {
  finish_switch(&running.scheduler);
  for (;;) {
    running.entry->run(running.params);
    running.fibres[running.unit].finished = true;
    device::barrier();
  }
}

void make_fibres(int count) {
  static std::vector<std::unique_ptr<std::byte[]>> stacks;
  running.fibres.reserve(1024);
  while (std::ssize(running.fibres) < count) {
    std::byte* const stack = stacks.emplace_back(new std::byte[stack_bytes]).get();
    Fibre& fibre = running.fibres.emplace_back(Fibre{.stack = stack, .stack_size = stack_bytes});
    getcontext(&fibre.context);
    fibre.context.uc_stack = {.ss_sp = stack, .ss_size = stack_bytes};
    makecontext(&fibre.context, fibre_main, 0);
  }
}

void run_cube() {
  for (int unit = 0; unit < running.units; ++unit) running.fibres[unit].finished = false;
  for (bool waiting = true; waiting;) {
    waiting = false;
    for (int turn = 0; turn < running.units; ++turn) {
      // Cubes alternate their order, so that a missing barrier shows whichever way the data flows.
      running.unit = running.cube % 2 == 0 ? turn : running.units - 1 - turn;
      Fibre& fibre = running.fibres[running.unit];
      if (!fibre.finished) switch_fibre(running.scheduler, fibre);
      waiting |= !fibre.finished;
    }
  }
}

Buffer allocate_exactly(std::size_t bytes) {
  constexpr std::align_val_t alignment{256};
  return {static_cast<std::byte*>(::operator new(bytes, alignment)),
          [](std::byte* p) { ::operator delete(p, alignment); }};
}

class EmulatedKernel final : public Kernel {
 public:
  EmulatedKernel(const EmulatedEntry& entry, KernelSpec spec, int plane_size)
      : entry_(entry), spec_(std::move(spec)), plane_size_(plane_size) {}

  void launch(const LaunchShape& shape, const void* params, Stream) const override {
    if (static_cast<int>(shape.units) > spec_.max_units)
      throw std::logic_error("a launch exceeds its kernel's bounds");
    if (!spec_.config.empty()) {
      if (spec_.config.size() * 4 != entry_.config_bytes)
        throw std::logic_error("a config has the wrong size");
      std::memcpy(entry_.config, spec_.config.data(), entry_.config_bytes);
    }
    running.entry = &entry_;
    running.params = params;
    running.plane_size = plane_size_;
    running.units = static_cast<int>(shape.units);
    running.cubes = static_cast<int>(shape.cubes_x * shape.cubes_y);
    running.shared = allocate_exactly(shape.shared_bytes);
    make_fibres(running.units);
    for (running.cube = 0; running.cube < running.cubes; ++running.cube) {
      std::memset(running.shared.get(), 0xff, shape.shared_bytes);
      run_cube();
    }
  }

 private:
  const EmulatedEntry& entry_;
  KernelSpec spec_;
  int plane_size_;
};

}  // namespace

Hardware nvidia_limits() {
  return {.model = "emulated H100",
          .architecture = "sm_90",
          .platform = Platform::nvidia,
          .multiprocessors = 132,
          .plane_size = 32,
          .max_units = 1024,
          .shared_bytes = 227 << 10,
          .last_level_cache_bytes = 50 << 20,
          .memory_bytes = std::int64_t{80} << 30};
}

Hardware amd_limits() {
  return {.model = "emulated MI250X",
          .architecture = "gfx90a",
          .platform = Platform::amd,
          .multiprocessors = 110,
          .plane_size = 64,
          .max_units = 1024,
          .shared_bytes = 64 << 10,
          .max_grid_units_x = 0xffffffff,
          .last_level_cache_bytes = 8 << 20,
          .memory_bytes = std::int64_t{64} << 30};
}

EmulatedEntry::EmulatedEntry(std::string_view name, void* config, std::size_t config_bytes,
                             void (*run)(const void*))
    : config(config), config_bytes(config_bytes), run(run) {
  entries()[name] = this;
}

Buffer Emulator::allocate(std::size_t bytes) { return allocate_exactly(bytes); }

std::shared_ptr<const Kernel> Emulator::load(const KernelSpec& spec) {
  const auto found = entries().find(spec.entry);
  if (found == entries().end()) return CpuDevice::load(spec);
  return std::make_shared<EmulatedKernel>(*found->second, spec, static_cast<int>(hardware().plane_size));
}

}  // namespace tilesweep::testing

namespace tilesweep::device {

using testing::running;

int plane_size() { return running.plane_size; }
int unit_index() { return running.unit; }
int unit_count() { return running.units; }
int cube_index() { return running.cube; }
int cube_count() { return running.cubes; }
u8* shared_memory() { return reinterpret_cast<u8*>(running.shared.get()); }
void barrier() { testing::switch_fibre(running.fibres[running.unit], running.scheduler); }

}  // namespace tilesweep::device
