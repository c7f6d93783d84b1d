#include "tilesweep/tuner/measure/ring.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "tilesweep/cost_model/arithmetic.hpp"

namespace tilesweep {

Ring::Ring(std::int64_t span, std::int64_t touched, std::int64_t slot_bytes, std::int64_t budget_bytes)
    : span_(span), touched_(touched) {
  constexpr std::int64_t most_slots = 1 << 16;
  const std::int64_t affordable = std::clamp<std::int64_t>(budget_bytes / slot_bytes, 1, most_slots);
  used_until_.resize(std::min(ceil_div(span, touched) + 1, affordable));
}

std::int64_t Ring::longest_run() const {
  return (slots() - 1) * touched_ >= span_ ? std::numeric_limits<std::int64_t>::max() : slots();
}

std::int64_t Ring::take(std::int64_t launches) { return std::exchange(next_, (next_ + launches) % slots()); }

bool Ring::is_cold(std::int64_t first, std::int64_t launches) const {
  for (std::int64_t i = 0; i < std::min(launches, slots()); ++i) {
    if (clock_ + i * touched_ - used_until_[(first + i) % slots()] < span_) return false;
  }
  return true;
}

void Ring::note_run(std::int64_t first, std::int64_t launches) {
  for (std::int64_t i = 0; i < launches; ++i) used_until_[(first + i) % slots()] = clock_ += touched_;
}

}  // namespace tilesweep
