#include <gmock/gmock.h>

#include <filesystem>

#include "tilesweep/kernels/backends/amd/hardware.hpp"
#include "tilesweep/kernels/backends/amd/rocblas.hpp"
#include "tilesweep/kernels/backends/cpu_device.hpp"
#include "tilesweep/kernels/backends/typical_hardware.hpp"

namespace tilesweep {
namespace {

using testing::HasSubstr;

TEST(amd_hardware, the_architecture_loses_its_feature_suffixes) {
  EXPECT_EQ(amd_hardware({}, "gfx90a:sramecc+:xnack-").architecture, "gfx90a");
  EXPECT_EQ(amd_hardware({}, "gfx1030").architecture, "gfx1030");
}

TEST(amd_hardware, l2_is_not_taken_for_the_last_level_where_a_cache_is_behind_it) {
  const Hardware reported{.last_level_cache_bytes = 4 << 20};
  EXPECT_EQ(amd_hardware(reported, "gfx90a:xnack-").last_level_cache_bytes, 4 << 20);
  for (const char* target : {"gfx942:sramecc+:xnack-", "gfx950", "gfx1030", "gfx1100"}) {
    EXPECT_EQ(amd_hardware(reported, target).last_level_cache_bytes, 0) << target;
  }
}

TEST(amd_hardware, cards_with_no_name_of_their_own_are_told_apart) {
  EXPECT_EQ(amd_hardware({.model = "AMD Instinct MI300X"}, "gfx942").model, "AMD Instinct MI300X");
  EXPECT_EQ(amd_hardware({.model = "AMD Radeon Graphics", .multiprocessors = 304}, "gfx942").model,
            "AMD gfx942 with 304 compute units");
}

TEST(amd_hardware, a_grid_of_more_than_2_to_the_32_units_is_folded) {
  const auto shape = std::get<LaunchShape>(fit_launch(typical_hardware("gfx90a"), 1 << 25, 256, 0));
  EXPECT_LT(std::int64_t{shape.cubes_x} * shape.units, std::int64_t{1} << 32);
  EXPECT_GE(std::int64_t{shape.cubes_x} * shape.cubes_y, 1 << 25);
}

class rocblas : public testing::Test {
 protected:
  std::string refusal(const GemmShape& shape) { return std::get<Refusal>(blas.load(shape)).reason; }

  CpuDevice host;
  Rocblas blas{host,
               {std::filesystem::read_symlink("/proc/self/exe").replace_filename("libfake_rocblas.so")}};
};

TEST_F(rocblas, a_shape_reaches_the_library_with_its_transpositions_and_strides) {
  const auto product = blas.load({.transpose_a = true,
                                  .m = 2,
                                  .n = 1,
                                  .k = 3,
                                  .lda = 4,
                                  .ldb = 3,
                                  .ldc = 2,
                                  .batches = 2,
                                  .stride_a = 0,
                                  .stride_b = 5,
                                  .stride_c = 3});
  const std::vector<float> a{1, 2, 3, 99, 4, 5, 6, 99};
  const std::vector<float> b{1, 10, 100, 99, 99, 100, 10, 1};
  std::vector<float> c(5, -1);
  std::get<0>(product)->launch(a.data(), b.data(), c.data(), nullptr);
  EXPECT_THAT(c, testing::ElementsAre(321, 654, -1, 123, 456));
}

TEST_F(rocblas, what_the_library_cannot_do_is_refused_at_load) {
  EXPECT_THAT(refusal({.dtype = Dtype::bf16, .m = 1, .n = 1, .k = 1, .lda = 1, .ldb = 1, .ldc = 1}),
              HasSubstr("not_implemented"));
  EXPECT_THAT(refusal({.m = 1, .n = std::int64_t{1} << 31, .k = 1}), HasSubstr("2147483648"));
}

TEST_F(rocblas, a_missing_library_is_a_refusal_that_names_it) {
  EXPECT_THAT(std::get<Refusal>(Rocblas(host, {"librocblas.so.99"}).load({})).reason,
              HasSubstr("librocblas.so.99 is not installed"));
}

}  // namespace
}  // namespace tilesweep
