#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tilesweep {

enum class Status { ok, refused, wrong, compile_error, crashed, timeout };
enum class CacheMode { cold, warm };

inline constexpr std::array<std::string_view, 6> status_names{"ok",      "refused", "wrong", "compile_error",
                                                              "crashed", "timeout"};
inline constexpr std::array<std::string_view, 2> cache_mode_names{"cold", "warm"};
constexpr std::span<const std::string_view> choice_names(Status) { return status_names; }
constexpr std::span<const std::string_view> choice_names(CacheMode) { return cache_mode_names; }

/// A device's state at one moment. What it cannot report is empty.
struct Sensors {
  std::optional<int> core_mhz;
  std::optional<int> memory_mhz;
  std::optional<int> temperature_c;
  std::optional<double> power_w;
  /// Reasons that slow a busy device, such as "power_cap,thermal"; "" where there is none.
  std::optional<std::string> throttle_reasons;
  std::optional<int> other_processes;
};

/// The outcome of one blueprint on one problem.
struct Measurement {
  Status status = Status::ok;
  std::string message;
  /// The time of one launch in each sample; empty unless the status is `ok`.
  std::vector<std::int64_t> samples_ns;
  /// The median of the samples, and their spread as a share of it.
  double time_us = 0;
  double noise = 0;
  /// The memory that was touched between two uses of one buffer.
  std::int64_t span_bytes = 0;
  /// Measured again among the leaders. Only a finalist can win.
  bool finalist = false;
  /// Still throttled, disturbed or scattered after it was measured again.
  bool noisy = false;
};

}  // namespace tilesweep
