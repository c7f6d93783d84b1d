#include "tilesweep/tuner/measure/settings.hpp"

#include <fmt/core.h>

namespace tilesweep {

std::string TimingSettings::text() const {
  return fmt::format("cache={} samples={},{},{} sample_us={},{} finalists={} cache_multiple={}",
                     cache_mode_names.at(static_cast<std::size_t>(cache)), screening_samples, leader_samples,
                     finalist_samples, screening_us, finalist_us, finalists, cache_multiple);
}

}  // namespace tilesweep
