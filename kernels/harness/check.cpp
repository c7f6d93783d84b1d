#include "tilesweep/kernels/harness/check.hpp"

#include <fmt/core.h>

#include <array>

#include "tilesweep/kernels/harness/compare.cuh"
#include "tilesweep/kernels/harness/fill.cuh"
#include "tilesweep/kernels/map.hpp"

namespace tilesweep {
namespace {

namespace check = device::check;

constexpr std::string_view fill_source = "kernels/harness/fill.cuh";
constexpr std::string_view compare_source = "kernels/harness/compare.cuh";
constexpr std::array entries{"check_fill", "check_expect", "check_compare"};
constexpr std::int64_t chunk_bytes = 16;

check::Span span_of(const Region& region) {
  return {reinterpret_cast<device::u32*>(region.base), region.first(), region.elements,
          static_cast<int>(region.dtype)};
}

std::int64_t chunks_of(const Region& region) { return region.bytes() / chunk_bytes; }
device::u64* word(std::uint64_t* address) { return reinterpret_cast<device::u64*>(address); }

}  // namespace

struct CheckKernels::Kernels {
  MapKernel<check::fill, check::Fill> fill;
  MapKernel<check::expect, check::Expect> expect;
  MapKernel<check::compare, check::Compare> compare;
};

CheckKernels::CheckKernels(Device& device)
    : device_(device),
      kernels_(new Kernels{{device, fill_source, entries[0]},
                           {device, fill_source, entries[1]},
                           {device, compare_source, entries[2]}}) {}

CheckKernels::~CheckKernels() = default;

std::vector<KernelSpec> CheckKernels::specs() {
  return {{fill_source, entries[0]}, {fill_source, entries[1]}, {compare_source, entries[2]}};
}

void CheckKernels::fill(const Region& input, int seed, Verdict* verdict, Stream stream) const {
  kernels_->fill.launch(
      {chunks_of(input), span_of(input), static_cast<device::u64>(seed), check::input_guard, word(verdict)},
      stream);
}

void CheckKernels::fill(std::byte* memory, std::int64_t bytes, Dtype dtype, Stream stream) const {
  check::Span span = span_of({memory, dtype, bytes / element_bytes(dtype)});
  span.first = 0;
  kernels_->fill.launch({.count = bytes / chunk_bytes, .span = span}, stream);
}

void CheckKernels::poison(const Region& region, Stream stream) const {
  kernels_->fill.launch({.count = chunks_of(region), .span = span_of({region.base}), .guard = check::poison},
                        stream);
}

void CheckKernels::expect(const Region& output, const Expectation& expectation, Stream stream) const {
  Region image = output;
  image.base = expectation.image;
  kernels_->expect.launch(
      {chunks_of(image), span_of(image), expectation.reference, word(expectation.largest)}, stream);
}

void CheckKernels::compare(const Region& output, const Expectation& expectation, Verdict* verdict,
                           Stream stream) const {
  constexpr std::array<float, 3> half_a_step{0, 0x1p-11F, 0x1p-8F};
  kernels_->compare.launch(
      {.count = chunks_of(output),
       .span = span_of(output),
       .image = reinterpret_cast<const device::u32*>(expectation.image),
       .reference = expectation.reference,
       .largest = word(expectation.largest),
       .relative = expectation.exact ? 0 : half_a_step.at(static_cast<std::size_t>(output.dtype)),
       .absolute = expectation.exact ? 0 : 1e-5F,
       .verdict = word(verdict)},
      stream);
}

void CheckKernels::compare_guards(const Region& workspace, Verdict* verdict, Stream stream) const {
  kernels_->compare.launch(
      {.count = chunks_of(workspace), .span = span_of(workspace), .verdict = word(verdict)}, stream);
}

std::string CheckKernels::describe(Verdict verdict, const Region& region, std::string_view name,
                                   const double* reference) const {
  const auto fault = static_cast<check::Fault>(verdict >> check::fault_shift & 0xf);
  if (fault == check::overwritten) return fmt::format("wrote over the {} or its guard bands", name);
  const std::int64_t element =
      check::last_index - static_cast<std::int64_t>(verdict >> check::index_shift) - region.first();
  if (fault == check::trespass) {
    return fmt::format("wrote outside the {}, at byte {} of {}", name, element * element_bytes(region.dtype),
                       region.elements * element_bytes(region.dtype));
  }
  if (fault == check::unwritten) return fmt::format("{} element {} was not written", name, element);
  double expected = 0;
  device_.download(&expected, reference + element, sizeof expected);
  if (fault == check::not_a_number)
    return fmt::format("{} element {} is NaN, not {:.7g}", name, element, expected);
  return fmt::format("{} element {} is off by {:.2g} from {:.7g}", name, element,
                     device::decode(device::bf16, verdict & 0xffff), expected);
}

}  // namespace tilesweep
