#pragma once

#include <initializer_list>

#include "tilesweep/cost_model/arithmetic.hpp"
#include "tilesweep/kernels/conv_transpose2d/algorithms.hpp"
#include "tilesweep/kernels/conv_transpose2d/params.cuh"

namespace tilesweep::conv {

using device::Divisor;
using namespace device::conv;

/// An axis with one input has no use for its stride. One as long as the output makes it a single cell, where
/// each tap is a phase; otherwise nearly all products would be with zeros.
Conv with_single_cells(Conv problem);

Shape shape_of(const Conv& problem);

/// The least and the greatest distance from a cell to an input that it reads.
struct ShiftRange {
  int first, last;
  int count() const { return last - first + 1; }
};
ShiftRange shift_range(const Axis& axis);

Places places_of(std::int64_t images, std::int64_t channels, std::int64_t rows, std::int64_t columns);
bool is_wide(const Places& places);

/// The most elements in one access that divide each of `counts`, given what the buffers are aligned to.
int vector_width(const Request& request, std::initializer_list<std::int64_t> counts);

/// The most products that one output has.
std::int64_t sum_length(const Shape& shape);

inline std::int64_t value_or(CountOrAuto given, std::int64_t fallback) {
  return given.count > 0 ? given.count : fallback;
}
/// Units in a GPU's cube.
std::int64_t cube_units(const Request& request);

Operands operands_of(const Arguments& arguments, bool bias);

}  // namespace tilesweep::conv
