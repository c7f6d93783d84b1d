#include <algorithm>

#include "tilesweep/tuner/measure/verify.hpp"

#include <gmock/gmock.h>

#include "measure/saboteur.hpp"
#include "tilesweep/kernels/device/elements.cuh"
#include "tilesweep/kernels/harness/check.hpp"

namespace tilesweep::testing {
namespace {

using ::testing::HasSubstr;

class verifier : public OnDevice {
 protected:
  /// 3 · 13 · 11 = 429 outputs, which fill no whole number of 16-byte chunks.
  static Problem problem(std::string_view words) {
    return parse_problem("resize c=3 in=9x7 out=13x11 " + std::string(words));
  }

  /// The faults, or "" for none, of one batch.
  std::vector<std::string> faults(const Problem& problem, const std::vector<Sabotage>& all,
                                  Alignment alignment = Alignment::vector) {
    std::vector<std::unique_ptr<Launcher>> launchers;
    std::vector<Verifier::Subject> subjects;
    for (const Sabotage& sabotage : all) {
      const auto recipe =
          std::get<0>(operation.resolve(problem, blueprint(sabotage), device->hardware(), {alignment}));
      launchers.push_back(std::get<0>(recipe->load(*device)));
      subjects.push_back({launchers.back().get(), recipe->workspace_bytes()});
    }
    std::vector<std::string> found;
    for (const auto& finding : Verifier(*device, operation, problem, alignment).check_all(subjects)) {
      found.push_back(finding.fault.value_or(""));
    }
    return found;
  }

  Saboteur operation;
};
ON_CPU_AND_GPU(verifier);

TEST_P(verifier, names_each_kind_of_fault_and_does_not_blame_the_next_kernel) {
  const std::vector<std::pair<Fault, std::string>> kinds{
      {Fault::wrong_value, "output element 428 is off by 0.0"},
      {Fault::unwritten, "output element 428 was not written"},
      {Fault::stale_workspace, "output element 428 was not written"},
      {Fault::nan, "output element 0 is NaN"},
      {Fault::before_output, "outside the output, at byte -"},
      {Fault::after_output, "outside the output"},
      {Fault::input_guard_copied, "outside the output"},
      {Fault::after_workspace, "outside the workspace, at byte 1000 of 1000"},
      {Fault::input_written, "wrote over the input"}};
  for (const std::string dtype : {"f32", "f16", "bf16"}) {
    for (const Alignment alignment : {Alignment::vector, Alignment::element}) {
      for (const auto& [fault, message] : kinds) {
        EXPECT_THAT(faults(problem("mode=bicubic dtype=" + dtype), {{}, {fault}, {}}, alignment),
                    ::testing::ElementsAre("", HasSubstr(message), ""))
            << dtype;
      }
    }
  }
}

TEST_P(verifier, draws_the_line_at_the_tolerance) {
  // Bilinear outputs stay below 1, so f32 may be off by 10 millionths. Nearest may not be off at all.
  const std::vector<Sabotage> errors{{.fault = Fault::wrong_value, .error = 1},
                                     {.fault = Fault::wrong_value, .error = 9},
                                     {.fault = Fault::wrong_value, .error = 11}};
  const auto off = HasSubstr("is off by");
  EXPECT_THAT(faults(problem("mode=bilinear"), errors), ::testing::ElementsAre("", "", off));
  EXPECT_THAT(faults(problem("mode=nearest"), errors), ::testing::Each(off));
}

TEST_P(verifier, takes_more_subjects_than_one_batch_holds) {
  std::vector<Sabotage> all(70);
  all[40].fault = Fault::nan;
  const std::vector<std::string> found = faults(problem("mode=bilinear"), all);
  EXPECT_EQ(std::ranges::count(found, ""), 69);
  EXPECT_THAT(found[40], HasSubstr("NaN"));
}

TEST_P(verifier, inputs_have_zero_mean_and_fill_the_mantissa) {
  constexpr int count = 1 << 14;
  const Buffer memory = device->allocate(4 * count);
  for (const Dtype dtype : {Dtype::f32, Dtype::f16, Dtype::bf16}) {
    CheckKernels(*device).fill(memory.get(), count * element_bytes(dtype), dtype, device->stream());
    std::vector<std::uint8_t> bytes(count * element_bytes(dtype));
    device->download(bytes.data(), memory.get(), bytes.size());
    double sum = 0, squares = 0, odd = 0;
    for (int i = 0; i < count; ++i) {
      const double value = device::load_element(static_cast<int>(dtype), bytes.data(), i);
      sum += value;
      squares += value * value;
      odd += bytes[i * element_bytes(dtype)] % 2;
    }
    EXPECT_NEAR(sum / count, 0, 0.02);
    EXPECT_NEAR(squares / count, 1.0 / 3, 0.02);
    EXPECT_NEAR(odd / count, 0.5, 0.03);
  }
}

}  // namespace
}  // namespace tilesweep::testing
