#include <condition_variable>
#include <thread>

#include "cli_support/temp_folder.hpp"
#include "fixtures.hpp"
#include "tilesweep/cost_model/files.hpp"

namespace {
thread_local std::size_t allocations = 0;
}  // namespace

void* operator new(std::size_t bytes) {
  ++allocations;
  if (void* memory = std::malloc(bytes)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

namespace tilesweep::testing {
namespace {

constexpr ResizeProblem ramp{.c = 1, .in = {1, 2}, .out = {1, 4}};
const PlanOptions on_cpu{.device = "cpu"};

/// An operation's kernels that do nothing but note which of them was launched.
class NotingDevice : public CpuDevice {
 public:
  NotingDevice() : CpuDevice({.name = "noting", .hardware = nvidia_limits()}) {}

  std::shared_ptr<const Kernel> load(const KernelSpec& spec) override {
    ++loads;
    return std::make_shared<Noting>(*this, spec);
  }

  int loads = 0;
  const KernelSpec* launched = nullptr;
  Stream launched_on = nullptr;

 private:
  struct Noting final : Kernel {
    Noting(NotingDevice& device, KernelSpec spec) : device(device), spec(std::move(spec)) {}
    void launch(const LaunchShape&, const void*, Stream on) const override {
      device.launched = &spec;
      device.launched_on = on;
    }
    NotingDevice& device;
    KernelSpec spec;
  };
};

TEST(plan, serves_many_threads_at_once) {
  const Plan plan(ramp, on_cpu);
  std::vector<std::jthread> threads;
  for (const float scale : {4.F, 8.F, 12.F, 16.F}) {
    threads.emplace_back([&plan, scale] {
      for (int i = 0; i < 50; ++i) {
        const std::array<float, 2> input{0, scale};
        std::array<float, 4> output{};
        plan.launch({input.data()}, output.data());
        ASSERT_EQ(output, (std::array<float, 4>{0, scale / 4, 3 * scale / 4, scale}));
      }
    });
  }
}

TEST(plan, compiles_its_two_variants_side_by_side) {
  struct Meeting final : NotingDevice {
    bool is_ready(const KernelSpec&) override { return false; }
    void compile(const KernelSpec&) override {
      std::unique_lock lock(mutex);
      ++arrived;
      arrival.notify_all();
      met += arrival.wait_for(lock, std::chrono::seconds(30), [&] { return arrived == 2; }) ? 1 : 0;
    }
    std::mutex mutex;
    std::condition_variable arrival;
    int arrived = 0;
    int met = 0;
  };
  const auto device = std::make_shared<Meeting>();
  const Plan plan(ResizeProblem{.c = 64, .in = {8, 8}, .out = {16, 16}, .layout = Layout::nhwc}, device);
  EXPECT_EQ(device->met, 2);
}

TEST(plan, launch_takes_the_variant_that_the_pointers_allow_and_loads_nothing) {
  const auto device = std::make_shared<NotingDevice>();
  const Problem problem = ResizeProblem{.c = 64, .in = {8, 8}, .out = {16, 16}, .layout = Layout::nhwc};
  const Plan plan(problem, device);
  const auto kernel_for = [&](Alignment alignment) {
    return std::get<0>(operation_of(problem).resolve(problem, plan.selection().blueprint, device->hardware(),
                                                     {alignment}))
        ->kernels()
        .back();
  };
  ASSERT_FALSE(kernel_for(Alignment::vector) == kernel_for(Alignment::element));
  const int loads = device->loads;
  alignas(16) std::array<float, 8> memory{};
  for (const auto& [input, output] : {std::pair{0, 4}, {1, 4}, {0, 6}}) {
    plan.launch({&memory[input]}, &memory[output], nullptr, &memory);
    EXPECT_TRUE(*device->launched ==
                kernel_for((input + output) % 4 == 0 ? Alignment::vector : Alignment::element));
  }
  EXPECT_EQ(device->launched_on, &memory);
  EXPECT_EQ(device->loads, loads);
}

TEST(plan, launch_and_lookup_allocate_nothing) {
  const test::TempFolder folder;
  const ScopedVariable log("TILESWEEP_PROBLEM_LOG", folder / "log.toml");
  TableSection section = empty_section(nvidia_limits());
  section.blueprints = {with_rows(2).text()};
  section.tree = {{"", 0, {1}}};
  const Table table({section});
  const Plan plan(ramp, std::make_shared<NotingDevice>(), {.table = table});
  std::array<float, 4> memory{};
  const std::size_t before = allocations;
  plan.launch({memory.data()}, memory.data());
  const TableMatch match = table.find(plan.problem(), plan.device().hardware());
  EXPECT_EQ(allocations, before);
  EXPECT_EQ(match.picks.size(), 1U);
}

TEST(plan, bad_pointers_are_errors) {
  const Plan plan(ramp, on_cpu);
  alignas(16) std::array<char, 32> memory{};
  EXPECT_THAT([&] { plan.launch({memory.data()}, nullptr); },
              ThrowsMessage<InputError>(HasSubstr("output is a null")));
  EXPECT_THAT([&] { plan.launch({&memory[2]}, &memory[16]); },
              ThrowsMessage<InputError>(HasSubstr("4 bytes")));
  EXPECT_THAT(
      [&] {
        plan.launch({memory.data(), memory.data()}, &memory[16]);
      },
      ThrowsMessage<InputError>(HasSubstr("takes 1")));
}

TEST(plan, forced_blueprint_that_cannot_run_is_an_error_with_the_reason) {
  EXPECT_THAT(
      [] {
        Plan(ramp, {Strategy::parse("planes=1 residence=smem"), "cpu"});
      },
      ThrowsMessage<InputError>(AllOf(HasSubstr("refused"), HasSubstr("shared memory"))));
}

TEST(plan, workspace_keeps_to_the_callers_limit_and_must_be_given) {
  const ConvTranspose2dProblem dense{
      .c = 64, .out_c = 64, .in = {32, 32}, .kernel = {4, 4}, .stride = {2, 2}, .dtype = Dtype::f16};
  const auto device = std::make_shared<NotingDevice>();
  const Plan roomy(dense, device, {Strategy::throughput});
  ASSERT_GT(roomy.workspace_bytes(), 0U);
  alignas(16) std::array<char, 16> memory{};
  EXPECT_THAT(
      [&] {
        roomy.launch({memory.data(), memory.data()}, memory.data());
      },
      ThrowsMessage<InputError>(HasSubstr("workspace")));
  for (const std::size_t limit : {std::size_t{0}, roomy.workspace_bytes() - 1}) {
    EXPECT_LE(Plan(dense, device, {.max_workspace_bytes = limit}).workspace_bytes(), limit);
  }
}

TEST(problem_log, holds_each_launched_problem_once_and_no_other) {
  const test::TempFolder folder;
  const ScopedVariable log("TILESWEEP_PROBLEM_LOG", folder / "log.toml");
  const Plan never_launched(upsample(5), on_cpu);
  std::array<float, 6> memory{};
  for (int i = 0; i < 2; ++i) Plan(ramp, on_cpu).launch({memory.data()}, &memory[2]);
  EXPECT_EQ(read_file(folder / "log.toml"), R"(
[[problems]]
op = "resize"
n = 1
c = 1
in = "1x2"
out = "1x4"
mode = "bilinear"
align_corners = false
dtype = "f32"
layout = "nchw"
)");
}

TEST(problem_log, unwritable_path_is_an_error_when_the_plan_is_made) {
  const test::TempFolder folder;
  const ScopedVariable log("TILESWEEP_PROBLEM_LOG", folder / "missing/log.toml");
  EXPECT_THAT([] { Plan(ramp, on_cpu); }, ThrowsMessage<InputError>(HasSubstr("TILESWEEP_PROBLEM_LOG")));
}

TEST(plan_gpu, is_right_at_both_alignments_and_inside_a_graph) {
  const std::shared_ptr<Device> device = first_gpu();
  if (!device) GTEST_SKIP() << "no GPU";
  const Problem problem = ResizeProblem{.c = 8, .in = {9, 12}, .out = {18, 24}, .layout = Layout::nhwc};
  const Plan plan(problem, device);
  // Each pixel holds its channel's number, which resizing keeps.
  for (const int offset : {0, 1}) {
    std::vector<float> values(8 * 18 * 24 + 1);
    for (std::size_t i = offset; i < values.size(); ++i) values[i] = static_cast<float>((i - offset) % 8);
    const Buffer input = device->copy_of(values);
    const Buffer output = device->copy_of(std::vector<float>(values.size()));
    const auto graph = device->record([&](Stream stream) {
      plan.launch({input.get() + 4 * offset}, output.get() + 4 * offset, nullptr, stream);
    });
    device->time(std::array{Replay{graph.get()}});
    std::vector<float> result(values.size());
    device->download(result.data(), output.get(), 4 * result.size());
    EXPECT_THAT(result, ::testing::Pointwise(::testing::FloatNear(1e-5F), values));
  }
}

}  // namespace
}  // namespace tilesweep::testing
