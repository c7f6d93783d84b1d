#pragma once

#include <cstdint>
#include <vector>

namespace tilesweep {

/// Books the use of equal sets of buffers (slots), so that `span` other bytes are touched between two uses
/// of one. Launches take the slots in turn, across samples and blueprints, so a short sample is as cold as a
/// long one.
class Ring {
 public:
  Ring() = default;
  /// A launch touches `touched` of a slot's `slot_bytes`. There is one slot at least, whatever the budget.
  Ring(std::int64_t span, std::int64_t touched, std::int64_t slot_bytes, std::int64_t budget_bytes);

  std::int64_t slots() const { return static_cast<std::int64_t>(used_until_.size()); }
  /// The most launches in a row that stay cold with no eviction between them.
  std::int64_t longest_run() const;

  /// The first of the next `launches` slots. They wrap around.
  std::int64_t take(std::int64_t launches);
  /// Whether such a run would be cold if it came now.
  bool is_cold(std::int64_t first, std::int64_t launches) const;
  void note_run(std::int64_t first, std::int64_t launches);
  void note_eviction() { clock_ += span_; }

 private:
  std::int64_t span_ = 0;
  std::int64_t touched_ = 0;
  std::int64_t next_ = 0;
  /// Bytes touched so far. As every use is cold, no byte counts twice within one span.
  std::int64_t clock_ = 0;
  std::vector<std::int64_t> used_until_;
};

}  // namespace tilesweep
