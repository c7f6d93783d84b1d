#pragma once

#include <string>

#include "tilesweep/kernels/device.hpp"
#include "tilesweep/kernels/harness/region.hpp"

namespace tilesweep {

/// A word of device memory that starts as 0, and that a check raises to describe the first fault.
using Verdict = std::uint64_t;

/// What an output must be. All of it is in device memory.
struct Expectation {
  double* reference = nullptr;
  /// As large as the output's region.
  std::byte* image = nullptr;
  /// Must be 0 before expect().
  std::uint64_t* largest = nullptr;
  bool exact = false;
};

/// The kernels that fill inputs and judge outputs. Only describe() waits for the device.
class CheckKernels {
 public:
  explicit CheckKernels(Device& device);
  ~CheckKernels();
  /// What the constructor loads.
  static std::vector<KernelSpec> specs();

  /// Seeded values from -1 to 1 that fill the mantissa, between guard bands of NaN. With a verdict, it
  /// reports any difference from what the region holds.
  void fill(const Region& input, int seed, Verdict* verdict, Stream stream) const;
  /// The same values with no guard bands. `bytes` is a multiple of 16.
  void fill(std::byte* memory, std::int64_t bytes, Dtype dtype, Stream stream) const;
  void poison(const Region& region, Stream stream) const;

  /// Derives `image` and `largest` from the reference.
  void expect(const Region& output, const Expectation& expectation, Stream stream) const;
  /// Judges every element and both guard bands, and poisons the region again.
  void compare(const Region& output, const Expectation& expectation, Verdict* verdict, Stream stream) const;
  /// The same for the guard bands alone.
  void compare_guards(const Region& workspace, Verdict* verdict, Stream stream) const;

  /// Words for a verdict that is not 0 on the region called `name`. Only an output has a reference.
  std::string describe(Verdict verdict, const Region& region, std::string_view name,
                       const double* reference = nullptr) const;

 private:
  struct Kernels;
  Device& device_;
  std::unique_ptr<const Kernels> kernels_;
};

}  // namespace tilesweep
