#include "tilesweep/tuner/measure/verify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "tilesweep/kernels/harness/check.hpp"
#include "tilesweep/tuner/measure/scratch.hpp"

namespace tilesweep {
namespace {

constexpr std::size_t most_subjects = 32;
constexpr std::size_t most_inputs = 8;

/// The verdicts of one batch, as they lie on the device.
struct Verdicts {
  std::array<Verdict, most_subjects> output{};
  std::array<Verdict, most_subjects> workspace{};
  std::array<Verdict, most_inputs> input{};
};

}  // namespace

struct Verifier::State {
  Device& device;
  CheckKernels kernels{device};
  Buffer verdict_memory = device.allocate(sizeof(Verdicts));
  Buffer largest = device.allocate(sizeof(std::uint64_t));
  Scratch tensor_memory;
  Scratch workspace_memory;

  std::vector<Tensor> input_tensors;
  std::vector<Region> inputs;
  std::vector<const void*> input_pointers;
  Region output;
  Expectation expectation;
  /// One for each place in a batch, recorded on first use.
  std::array<std::unique_ptr<Recording>, most_subjects> compares;

  Verdicts* verdicts() const { return reinterpret_cast<Verdicts*>(verdict_memory.get()); }

  Region workspace(std::size_t bytes) const {
    return {workspace_memory.data(), Dtype::f16, ceil_div(static_cast<std::int64_t>(bytes), 2)};
  }

  /// Lays out the inputs, the output, its image and the reference, in one allocation.
  void place(const Tensors& tensors, std::int64_t skew) {
    const auto region_of = [&](const Tensor& tensor) {
      return Region{nullptr, tensor.dtype, tensor.elements(), skew};
    };
    // In floating point, because a problem that no device can hold may overflow the exact sum.
    double wanted = 2.0 * tensors.output.bytes() + 8.0 * tensors.output.elements();
    for (const Tensor& tensor : tensors.inputs) wanted += tensor.bytes();
    // A CPU overcommits, and kills the process when it runs short: leave room for the timer and the system.
    const std::int64_t available = device.hardware().memory_bytes / (device.hardware().is_cpu() ? 2 : 1);
    if (wanted > static_cast<double>(available)) {
      throw OutOfMemory(
          fmt::format("needs {:.0f} bytes of memory to be verified; {} are available", wanted, available));
    }
    inputs.resize(tensors.inputs.size());
    std::ranges::transform(tensors.inputs, inputs.begin(), region_of);
    output = region_of(tensors.output);
    std::int64_t total = 2 * output.bytes() + 8 * output.elements;
    for (const Region& input : inputs) total += input.bytes();
    tensor_memory.reserve(device, total);

    std::byte* next = tensor_memory.data();
    const auto take = [&](const Region& region) { return std::exchange(next, next + region.bytes()); };
    // A write that overshoots the output's guard band lands in an input, where it is noticed and mended.
    output.base = take(output);
    for (Region& input : inputs) input.base = take(input);
    expectation.image = take(output);
    expectation.reference = reinterpret_cast<double*>(next);
  }

  /// Launches and judges, and leaves the inputs as they should be.
  Verdicts run(std::span<const Subject> subjects, void* shared_workspace, std::vector<double>& times) {
    Verdicts found;
    device.upload(verdicts(), &found, sizeof found);
    std::vector<std::unique_ptr<Recording>> recordings;
    std::vector<Replay> replays;
    const auto add = [&](bool timed, const std::function<void(Stream)>& launches) {
      replays.push_back({recordings.emplace_back(device.record(launches)).get(), timed});
    };
    for (std::size_t i = 0; i < subjects.size(); ++i) {
      const Arguments arguments{input_pointers.data(), output.tensor(), shared_workspace};
      add(true, [=](Stream stream) { subjects[i].launcher->launch(arguments, stream); });
      if (!compares.at(i)) {
        compares[i] = device.record([this, i](Stream stream) {
          kernels.compare(output, expectation, &verdicts()->output[i], stream);
        });
      }
      replays.push_back({compares[i].get(), false});
      if (subjects[i].workspace_bytes == 0) continue;
      add(false, [this, i, region = workspace(subjects[i].workspace_bytes)](Stream stream) {
        kernels.compare_guards(region, &verdicts()->workspace[i], stream);
      });
    }
    times = device.time(replays);
    fill_inputs(true);
    device.download(&found, verdicts(), sizeof found);
    return found;
  }

  void fill_inputs(bool report_changes) {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      Verdict* verdict = report_changes ? &verdicts()->input.at(i) : nullptr;
      kernels.fill(inputs[i], static_cast<int>(i) + 1, verdict, device.stream());
    }
  }

  std::optional<std::string> fault_of(const Verdicts& found, std::size_t index,
                                      const Subject& subject) const {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (found.input[i] != 0) return kernels.describe(found.input[i], inputs[i], input_tensors[i].name);
    }
    if (found.workspace[index] != 0) {
      return kernels.describe(found.workspace[index], workspace(subject.workspace_bytes), "workspace");
    }
    if (found.output[index] == 0) return std::nullopt;
    return kernels.describe(found.output[index], output, "output", expectation.reference);
  }
};

Verifier::Verifier(Device& device) : state_(new State{device}) {}

Verifier::Verifier(Device& device, const Operation& operation, const Problem& problem, Alignment alignment)
    : Verifier(device) {
  set_problem(operation, problem, alignment);
}

Verifier::~Verifier() = default;

void Verifier::set_problem(const Operation& operation, const Problem& problem, Alignment alignment) {
  State& s = *state_;
  const Tensors tensors = problem.tensors();
  s.compares = {};
  s.place(tensors, alignment == Alignment::element ? 1 : 0);
  s.input_tensors = tensors.inputs;
  s.input_pointers.clear();
  for (const Region& input : s.inputs) s.input_pointers.push_back(input.tensor());
  s.expectation.largest = reinterpret_cast<std::uint64_t*>(s.largest.get());
  s.expectation.exact = operation.is_exact(problem);

  const std::uint64_t zero = 0;
  s.device.upload(s.largest.get(), &zero, sizeof zero);
  s.fill_inputs(false);
  operation.reference(s.device, problem, s.input_pointers.data(), s.expectation.reference);
  s.kernels.expect(s.output, s.expectation, s.device.stream());
  s.kernels.poison(s.output, s.device.stream());
  s.device.synchronize();
}

void* Verifier::reserve_workspace(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  state_->workspace_memory.reserve(state_->device, state_->workspace(bytes).bytes());
  return state_->workspace(bytes).tensor();
}

void Verifier::release() {
  state_->compares = {};
  state_->tensor_memory = {};
  state_->workspace_memory = {};
}

std::vector<Verifier::Finding> Verifier::check_all(std::span<const Subject> subjects) {
  State& s = *state_;
  std::vector<Finding> findings;
  for (std::size_t begin = 0; begin < subjects.size(); begin += most_subjects) {
    const auto batch = subjects.subspan(begin, std::min(most_subjects, subjects.size() - begin));
    const std::size_t widest = std::ranges::max(batch, {}, &Subject::workspace_bytes).workspace_bytes;
    void* workspace = reserve_workspace(widest);
    if (widest > 0) s.kernels.poison(s.workspace(widest), s.device.stream());
    std::vector<double> times;
    const Verdicts found = s.run(batch, workspace, times);
    // Whoever wrote over an input spoilt the results of those after it, so each is tried alone.
    const bool spoilt = batch.size() > 1 && found.input != Verdicts{}.input;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      findings.push_back(spoilt ? check_all(batch.subspan(i, 1)).front()
                                : Finding{s.fault_of(found, i, batch[i]), times[i]});
    }
  }
  return findings;
}

std::optional<std::string> Verifier::check(const Launcher& launcher, std::size_t workspace_bytes) {
  return check_all(std::array{Subject{&launcher, workspace_bytes}}).front().fault;
}

}  // namespace tilesweep
