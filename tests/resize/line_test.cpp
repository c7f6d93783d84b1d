#include <gtest/gtest.h>

#include <random>

#include "support/emulator.hpp"
#include "tilesweep/kernels/resize/geometry.hpp"

namespace tilesweep::resize {
namespace {

TEST(resize_line, fixed_point_equals_integer_division_at_every_size) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 3000; ++trial) {
    const std::int64_t most = std::array{100, 46000, 1 << 26}[trial % 3];
    const auto extent = [&] { return most - static_cast<std::int64_t>(random() % (most / 2)); };
    const ResizeProblem problem{
        1, 1, {1, extent()}, {1, extent()}, static_cast<ResizeMode>(random() % 5), random() % 2 == 0};
    const Job job(problem, static_cast<Direction>(random() % 2));
    const auto geometry = std::get<Geometry>(lay_out(job, {}, testing::nvidia_limits(), Alignment::vector));
    const Staircase& exact = job.columns.first();
    const std::int64_t count = job.columns.written_extent();
    // Rounding errors are largest at the end of the axis.
    for (std::int64_t index = count - 1;
         index >= std::max<std::int64_t>(count - (trial < 60 ? 46000 : 50), 0); --index) {
      ASSERT_EQ(geometry.params.column_first.at(index, geometry.config.fine), exact.at(index))
          << problem.in.w << " to " << problem.out.w;
    }
  }
}

TEST(divisor, equals_integer_division_up_to_31_bits) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 100000; ++trial) {
    const int divisor = std::max(static_cast<int>(random() >> (1 + trial % 31)), 1);
    const int multiple = static_cast<int>(random() >> 1) / divisor * divisor;
    for (const int dividend : {multiple, std::max(multiple - 1, 0), 0x7fffffff}) {
      ASSERT_EQ(device::Divisor::of(divisor).quotient(dividend), dividend / divisor);
    }
  }
}

}  // namespace
}  // namespace tilesweep::resize
