#include <gmock/gmock.h>

#include "behaviour/fixture.hpp"
#include "support/emulator.hpp"
#include "tilesweep/kernels/backends/compiler.hpp"

namespace tilesweep::testing {
namespace {

using ::testing::HasSubstr;

const std::string dense = "n=8 c=128 out_c=64 in=196 kernel=4 stride=2 padding=1 ";

auto resolve(const std::string& words, const char* blueprint, const Hardware& hardware,
             const Conditions& conditions = {}) {
  return conv_transpose2d_operation().resolve(conv_problem(words), conv_blueprint(blueprint), hardware,
                                              conditions);
}

std::string refusal(const auto& result) {
  return result.index() == 1 ? std::get<1>(result).reason : "accepted";
}

Hardware with_architecture(const std::string& architecture) {
  Hardware hardware = architecture.starts_with("gfx") ? amd_limits() : nvidia_limits();
  hardware.architecture = architecture;
  return hardware;
}

TEST(conv_resolve, a_forced_blueprint_that_cannot_run_is_refused) {
  const Hardware cpu = open_device("cpu")->hardware();
  const Hardware hopper = nvidia_limits();
  EXPECT_THAT(refusal(resolve(dense, "algorithm=implicit_gemm", cpu)), HasSubstr("needs a GPU"));
  EXPECT_THAT(refusal(resolve(dense, "algorithm=gemm_col2im", cpu)), HasSubstr("needs a GPU"));
  EXPECT_EQ(refusal(resolve(dense, "algorithm=implicit_gemm instruction=mma", amd_limits())),
            "gfx90a has no instruction=mma");
  EXPECT_EQ(refusal(resolve(dense, "algorithm=implicit_gemm instruction=wgmma", with_architecture("sm_100"))),
            "sm_100 has no instruction=wgmma");
  EXPECT_THAT(refusal(resolve(dense, "algorithm=implicit_gemm planes=2", hopper)),
              HasSubstr("multiple of 128 units"));
  EXPECT_THAT(refusal(resolve(dense, "algorithm=implicit_gemm rows=16", hopper)),
              HasSubstr("sums in each unit"));
  EXPECT_THAT(refusal(resolve(dense, "algorithm=implicit_gemm depth=24", hopper)), HasSubstr("depth=24"));
  EXPECT_THAT(refusal(resolve(dense, "algorithm=implicit_gemm depth=32 stages=8", hopper)),
              HasSubstr("bytes of shared memory"));
  EXPECT_THAT(refusal(resolve(dense, "algorithm=implicit_gemm", hopper, {.max_workspace_bytes = 9})),
              HasSubstr("workspace; 9 are available"));
  EXPECT_THAT(refusal(resolve(dense, "algorithm=gemm_col2im batch=8", hopper)),
              HasSubstr("workspace; 268435456 are available"));
  EXPECT_THAT(refusal(resolve(dense, "algorithm=direct cols=99", hopper)), HasSubstr("cols=99"));
}

TEST(conv_resolve, tile_columns_gives_each_problem_its_own_channel_block) {
  const auto launch = [](const std::string& words, const char* blueprint) {
    return std::get<0>(resolve(words + "dtype=f16", blueprint, nvidia_limits()))->identity();
  };
  const char* const portable = "algorithm=implicit_gemm tile_columns=64";
  EXPECT_EQ(launch(dense, portable), launch(dense, "algorithm=implicit_gemm channel_block=32"));
  const std::string odd = "c=64 out_c=21 in=64 kernel=4 stride=2 ";
  EXPECT_EQ(launch(odd, portable), launch(odd, "algorithm=implicit_gemm channel_block=21"));
}

TEST(conv_resolve, gemm_col2im_cuts_a_large_image_to_fit_the_workspace) {
  for (const std::size_t limit : {std::size_t{256} << 20, std::size_t{40} << 20}) {
    const auto recipe = resolve("c=64 out_c=64 in=2000 kernel=4 stride=2", "algorithm=gemm_col2im",
                                nvidia_limits(), {.max_workspace_bytes = limit});
    EXPECT_LE(std::get<0>(recipe)->workspace_bytes(), limit);
    EXPECT_GT(std::get<0>(recipe)->workspace_bytes(), limit / 2);
  }
}

TEST(conv_resolve, without_a_blas_only_gemm_col2im_is_refused) {
  Emulator device(nvidia_limits());
  const auto load = [&](const char* blueprint) {
    return refusal(std::get<0>(resolve(dense, blueprint, device.hardware()))->load(device));
  };
  EXPECT_EQ(load("algorithm=gemm_col2im"), "this device has no BLAS");
  EXPECT_EQ(load("algorithm=direct"), "accepted");
  EXPECT_EQ(load("algorithm=implicit_gemm"), "accepted");
}

TEST(conv_resolve, the_default_blueprint_needs_no_workspace_at_any_size) {
  for (const std::string& words : {dense, std::string("c=1 out_c=1 in=60000 kernel=1"),
                                   std::string("c=2 out_c=1 in=3 kernel=9000 stride=7000")}) {
    for (const Hardware& hardware : {nvidia_limits(), amd_limits(), open_device("cpu")->hardware()}) {
      EXPECT_EQ(refusal(resolve(words, "", hardware, {Alignment::element, 0})), "accepted") << words;
    }
  }
}

TEST(conv_intents, dense_layers_get_the_implicit_gemm_and_depthwise_ones_run_directly) {
  for (const Hardware& hardware : {nvidia_limits(), amd_limits()}) {
    for (const Intent intent : {Intent::throughput, Intent::latency}) {
      const auto algorithm = [&](const std::string& words) {
        return resolve_intent(intent, conv_problem(words), hardware).as<ConvBlueprint>().algorithm;
      };
      EXPECT_EQ(algorithm(dense + "dtype=f16"), ConvAlgorithm::implicit_gemm);
      EXPECT_EQ(algorithm("c=64 out_c=64 groups=64 in=64 kernel=4 stride=2"), ConvAlgorithm::direct);
    }
  }
}

class conv_compiles_for : public ::testing::TestWithParam<std::string> {};

TEST_P(conv_compiles_for, every_algorithm) {
  Compiler compiler(GetParam());
  if (compiler.missing() != nullptr) GTEST_SKIP() << compiler.missing()->reason;
  for (const char* blueprint : {"algorithm=direct", "phases=none", "algorithm=gemm_col2im",
                                "algorithm=implicit_gemm", "algorithm=implicit_gemm stages=4"}) {
    const auto recipe = resolve(dense + "dtype=bf16", blueprint, with_architecture(GetParam()));
    for (const KernelSpec& spec : std::get<0>(recipe)->kernels()) {
      // With this warning, the assembler has made each wgmma wait for the one before it.
      EXPECT_THAT(compiler.compile(spec)->log, ::testing::Not(HasSubstr("Potential Performance Loss")));
      EXPECT_EQ(compiler.resources(spec).spilled_bytes, 0) << spec.entry;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(architectures, conv_compiles_for,
                         ::testing::Values("sm_75", "sm_80", "sm_90", "gfx90a"));

}  // namespace
}  // namespace tilesweep::testing
