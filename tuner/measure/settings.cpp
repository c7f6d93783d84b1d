#include "tilesweep/tuner/measure/settings.hpp"

#include <fmt/core.h>

#include "tilesweep/cost_model/names.hpp"

namespace tilesweep {

std::string TimingSettings::text() const {
  return fmt::format("cache={} samples={},{},{} sample_us={},{} finalists={} cache_multiple={}",
                     choice_name(cache), screening_samples, leader_samples, finalist_samples, screening_us,
                     finalist_us, finalists, cache_multiple);
}

}  // namespace tilesweep
