#pragma once

#include "tilesweep/db/printer.hpp"
#include "tilesweep/db/reader.hpp"

namespace tilesweep::db {

enum class Verdict { regression, new_failure, missing, gain };

struct Finding {
  Verdict verdict;
  /// "winner", "table", "blueprint", "problem" or "device".
  std::string subject;
  std::string problem;
  std::optional<double> before_us;
  std::optional<double> after_us;
  /// How much longer the device's ceilings alone would make it take, as a ratio.
  std::optional<double> drift;
  /// Empty where a side has fewer than two samples.
  std::optional<double> p_value;
  std::string detail;
};

struct Comparison {
  Run before;
  /// Empty where the second label has no run on this device model.
  std::optional<Run> after;
  /// Those with a winner in both runs, and the geometric means over them.
  std::int64_t problems = 0;
  double time_ratio = 1;
  double drift = 1;
  /// By verdict, the largest change first.
  std::vector<Finding> findings;

  std::int64_t count(Verdict verdict) const;
  bool passed() const { return count(Verdict::gain) == std::ssize(findings); }
  /// One line for a person.
  std::string summary() const;
};

struct CompareOptions {
  /// A smaller change, after drift, is never reported.
  double minimum_effect = 0.03;
  double false_discovery_rate = 0.01;
};

Comparison compare_runs(const Reader& reader, const Run& before, const Run& after,
                        const CompareOptions& options);

/// Each name is an id or a label. Where either has several runs, they are paired by device model and cache
/// mode. Throws InputError where no two runs can be compared.
std::vector<Comparison> compare(const Reader& reader, std::string_view before, std::string_view after,
                                const CompareOptions& options = {});

/// "run 3 (NVIDIA H200, cold cache)".
std::string describe(const Run& run);

void print_findings(const std::vector<Comparison>& comparisons, Format format, std::ostream& out);

}  // namespace tilesweep::db
