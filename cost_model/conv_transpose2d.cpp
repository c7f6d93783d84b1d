#include "tilesweep/cost_model/conv_transpose2d.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tilesweep/cost_model/arithmetic.hpp"

namespace tilesweep {
namespace {

using Conv = ConvTranspose2dProblem;

std::string text(Extent extent) { return fmt::format("{}x{}", extent.h, extent.w); }

void check_axis(const Conv& p, std::int64_t Extent::*axis) {
  if (p.output_padding.*axis >= std::max(p.stride.*axis, p.dilation.*axis)) {
    throw InputError(
        fmt::format("output_padding={} is not allowed: on each axis it must be less than stride or dilation",
                    text(p.output_padding)));
  }
  const Extent out = p.out();
  if (out.*axis < 1) {
    throw InputError(fmt::format("padding={} is not allowed: the output is empty ({} by {})", text(p.padding),
                                 out.h, out.w));
  }
  if (out.*axis > Conv::max_extent) {
    throw InputError(
        fmt::format("in, stride, kernel and dilation give an output of {}; each must be at most {}",
                    text(out), Conv::max_extent));
  }
}

Tensors conv_tensors(const Record& record) {
  const auto p = record.as<Conv>();
  if (p.c % p.groups != 0 || p.out_c % p.groups != 0) {
    throw InputError(fmt::format("groups={} is not allowed: it must divide both c={} and out_c={}", p.groups,
                                 p.c, p.out_c));
  }
  check_axis(p, &Extent::h);
  check_axis(p, &Extent::w);
  const Extent out = p.out();
  const Tensor weight{"weight", {p.c, p.group_out_c(), p.kernel.h, p.kernel.w}, p.dtype, p.layout};
  if (weight.elements() > Conv::max_weight_elements) {
    throw InputError(fmt::format("c, out_c and kernel give a weight of {} elements; at most {} are allowed",
                                 weight.elements(), Conv::max_weight_elements));
  }
  Tensors tensors{{{"input", {p.n, p.c, p.in.h, p.in.w}, p.dtype, p.layout}, weight},
                  {"output", {p.n, p.out_c, out.h, out.w}, p.dtype, p.layout}};
  if (p.bias) tensors.inputs.push_back({"bias", {p.out_c}, p.dtype, p.layout});
  return tensors;
}

Work conv_work(const Record& record) {
  const auto p = record.as<Conv>();
  const Tensors tensors = conv_tensors(record);
  Work work{
      .compute_ops = checked_product("compute_ops", {2, p.n, p.in.h, p.in.w, p.c, p.group_out_c(), p.taps()}),
      .written_bytes = tensors.output.bytes(),
      .dtype = p.dtype,
      .bound_by_matrix_rate = true};
  for (const Tensor& input : tensors.inputs) work.read_bytes += input.bytes();
  work.sector_bytes = work.bytes();
  return work;
}

}  // namespace

Extent ConvTranspose2dProblem::out() const {
  const auto along = [this](std::int64_t Extent::*axis) {
    return (in.*axis - 1) * stride.*axis + dilation.*axis * (kernel.*axis - 1) + 1 + output_padding.*axis -
           2 * padding.*axis;
  };
  return {along(&Extent::h), along(&Extent::w)};
}

const ProblemType& ConvTranspose2dProblem::type() {
  static const ProblemType type{"conv_transpose2d", schema_of<Conv>(), conv_tensors, conv_work};
  return type;
}

}  // namespace tilesweep
