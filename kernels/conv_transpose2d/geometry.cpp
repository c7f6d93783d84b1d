#include "tilesweep/kernels/conv_transpose2d/geometry.hpp"

#include <algorithm>
#include <numeric>

namespace tilesweep::conv {
namespace {

Axis axis_of(const Conv& p, std::int64_t Extent::*axis) {
  const auto along = [&](const Extent& extent) { return static_cast<int>(extent.*axis); };
  const int common = std::gcd(along(p.stride), along(p.dilation));
  return {along(p.in),
          along(p.out()),
          along(p.kernel),
          along(p.padding),
          along(p.dilation),
          Divisor::of(along(p.stride)),
          Divisor::of(along(p.stride) / common),
          Divisor::of(along(p.dilation) / common)};
}

Strides strides_of(Layout layout, std::int64_t channels, Extent extent) {
  const std::int64_t area = extent.h * extent.w;
  if (layout == Layout::nchw) return {channels * area, area, extent.w, 1};
  return {channels * area, 1, extent.w * channels, channels};
}

}  // namespace

Conv with_single_cells(Conv p) {
  const Extent out = p.out();
  for (const auto axis : {&Extent::h, &Extent::w}) {
    if (p.in.*axis == 1 && out.*axis <= 16) p.stride.*axis = out.*axis;
  }
  return p;
}

Shape shape_of(const Conv& p) {
  return {.h = axis_of(p, &Extent::h),
          .w = axis_of(p, &Extent::w),
          .dtype = static_cast<int>(p.dtype),
          .channels_last = p.layout == Layout::nhwc,
          .c = static_cast<int>(p.c),
          .out_c = static_cast<int>(p.out_c),
          .group_c = static_cast<int>(p.group_c()),
          .group_out_c = Divisor::of(p.group_out_c()),
          .input = strides_of(p.layout, p.c, p.in),
          .weight = strides_of(p.layout, p.group_out_c(), p.kernel),
          .output = strides_of(p.layout, p.out_c, p.out())};
}

ShiftRange shift_range(const Axis& axis) {
  const auto shift_of = [&](int tap) {
    return static_cast<int>(ceil_div(axis.padding - tap * axis.dilation, axis.stride.value));
  };
  return {shift_of(axis.kernel - 1), shift_of(0)};
}

Places places_of(std::int64_t images, std::int64_t channels, std::int64_t rows, std::int64_t columns) {
  return {images * channels * rows * columns, Divisor::of(channels), Divisor::of(rows), Divisor::of(columns)};
}

bool is_wide(const Places& places) {
  // The cubes that round a launch up number places too.
  return places.count > (std::int64_t{1} << 31) - (1 << 27);
}

int vector_width(const Request& request, std::initializer_list<std::int64_t> counts) {
  const bool aligned = request.conditions.alignment == Alignment::vector;
  std::int64_t width = aligned ? 16 / element_bytes(request.problem.dtype) : 1;
  for (const std::int64_t count : counts) width = std::gcd(width, count);
  return static_cast<int>(width);
}

std::int64_t sum_length(const Shape& s) {
  return s.group_c * ceil_div(s.h.kernel, s.h.tap_step.value) * ceil_div(s.w.kernel, s.w.tap_step.value);
}

std::int64_t cube_units(const Request& request) {
  const Hardware& hardware = request.hardware;
  const std::int64_t usual = std::min<std::int64_t>(256, hardware.max_units) / hardware.plane_size;
  return value_or(request.blueprint.planes, usual) * hardware.plane_size;
}

Operands operands_of(const Arguments& arguments, bool bias) {
  const auto input = [&](int index) { return static_cast<const device::u8*>(arguments.inputs[index]); };
  return {input(0), input(1), bias ? input(2) : nullptr, static_cast<device::u8*>(arguments.output),
          static_cast<device::u8*>(arguments.workspace)};
}

}  // namespace tilesweep::conv
