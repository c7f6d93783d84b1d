#include "tilesweep/kernels/backends/typical_hardware.hpp"

#include <algorithm>
#include <vector>

#include "tilesweep/cost_model/error.hpp"
#include "tilesweep/cost_model/words.hpp"
#include "tilesweep/kernels/backends/amd/hardware.hpp"
#include "tilesweep/kernels/backends/compiler.hpp"

namespace tilesweep {
namespace {

struct Card {
  std::string_view architecture;
  std::int64_t multiprocessors, shared_kib, l2_mib, memory_gib;
};

// On RDNA, HIP counts pairs of compute units.
constexpr Card cards[] = {
    {"sm_70", 80, 96, 6, 32},        // V100
    {"sm_75", 40, 64, 4, 16},        // T4
    {"sm_80", 108, 163, 40, 80},     // A100
    {"sm_86", 84, 99, 6, 48},        // A40
    {"sm_89", 142, 99, 96, 48},      // L40S
    {"sm_90", 132, 227, 50, 80},     // H100 SXM
    {"sm_100", 148, 227, 126, 180},  // B200
    {"sm_120", 170, 99, 96, 32},     // RTX 5090
    {"gfx908", 120, 64, 8, 32},      // MI100
    {"gfx90a", 110, 64, 8, 64},      // one die of an MI250X
    {"gfx942", 304, 64, 4, 192},     // MI300X
    {"gfx950", 256, 160, 4, 288},    // MI355X
    {"gfx1030", 40, 64, 4, 16},      // RX 6900 XT
    {"gfx1100", 48, 64, 6, 24},      // RX 7900 XTX
};

}  // namespace

Hardware typical_hardware(std::string_view architecture) {
  const auto* card = std::ranges::find(cards, architecture, &Card::architecture);
  if (card == std::end(cards)) {
    std::vector<std::string_view> known;
    for (const Card& each : cards) known.push_back(each.architecture);
    throw InputError(unknown_name_message("architecture", architecture, known));
  }
  Hardware hardware{.architecture = std::string(architecture),
                    .platform = Platform::nvidia,
                    .multiprocessors = card->multiprocessors,
                    .plane_size = plane_size_of(architecture),
                    .max_units = 1024,
                    .shared_bytes = card->shared_kib << 10,
                    .last_level_cache_bytes = card->l2_mib << 20,
                    .memory_bytes = card->memory_gib << 30};
  if (architecture.starts_with("gfx")) hardware = amd_hardware(hardware, architecture);
  hardware.model.clear();
  return hardware;
}

}  // namespace tilesweep
