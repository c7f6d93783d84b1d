#include "support/cases.hpp"

#include <cmath>
#include <random>

#include "tilesweep/kernels/device/elements.cuh"

namespace tilesweep::testing {
namespace {

/// Where the element with this NCHW index lies in memory.
std::int64_t stored_index(const Tensor& tensor, std::int64_t index) {
  if (tensor.layout == Layout::nchw || tensor.shape.size() != 4) return index;
  const std::int64_t channels = tensor.shape[1];
  const std::int64_t area = tensor.shape[2] * tensor.shape[3];
  return (index / area / channels * area + index % area) * channels + index / area % channels;
}

struct Placed {
  Buffer buffer;
  std::byte* data;
};

Placed place(Device& device, const Tensor& tensor, const Values& values, Alignment alignment) {
  const std::int64_t late = alignment == Alignment::element ? 1 : 0;
  std::vector<std::byte> bytes(tensor.bytes() + late * element_bytes(tensor.dtype));
  for (std::int64_t i = 0, count = tensor.elements(); i < count; ++i) {
    device::store_element(static_cast<int>(tensor.dtype), bytes.data(), late + stored_index(tensor, i),
                          static_cast<float>(values.at(i)));
  }
  const Buffer buffer = device.copy_of(bytes);
  return {buffer, buffer.get() + late * element_bytes(tensor.dtype)};
}

struct Inputs {
  Inputs(Device& device, const Tensors& tensors, const std::vector<Values>& values, Alignment alignment) {
    for (std::size_t i = 0; i < tensors.inputs.size(); ++i) {
      pointers.push_back(placed.emplace_back(place(device, tensors.inputs[i], values.at(i), alignment)).data);
    }
  }
  std::vector<Placed> placed;
  std::vector<const void*> pointers;
};

}  // namespace

std::vector<Values> random_inputs(const Problem& problem, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::uniform_real_distribution<float> uniform(-1, 1);
  std::vector<Values> inputs;
  for (const Tensor& tensor : problem.tensors().inputs) {
    const auto dtype = static_cast<int>(tensor.dtype);
    for (double& value : inputs.emplace_back(tensor.elements()))
      value = device::decode(dtype, device::encode(dtype, uniform(random)));
  }
  return inputs;
}

Values reference(Device& device, const Problem& problem, const std::vector<Values>& inputs) {
  const Tensors tensors = problem.tensors();
  const Inputs placed(device, tensors, inputs, Alignment::vector);
  Values stored(tensors.output.elements());
  const Buffer output = device.allocate(stored.size() * sizeof(double));
  operation_of(problem).reference(device, problem, placed.pointers.data(),
                                  reinterpret_cast<double*>(output.get()));
  device.download(stored.data(), output.get(), stored.size() * sizeof(double));
  Values values(stored.size());
  for (std::int64_t i = 0; i < std::ssize(values); ++i) values[i] = stored[stored_index(tensors.output, i)];
  return values;
}

OrRefusal<Values> launch(Device& device, const Problem& problem, const Blueprint& blueprint,
                         const std::vector<Values>& inputs, const Conditions& conditions) {
  const auto recipe = operation_of(problem).resolve(problem, blueprint, device.hardware(), conditions);
  if (const auto* refusal = std::get_if<Refusal>(&recipe)) return *refusal;
  const auto launcher = std::get<0>(recipe)->load(device);
  if (const auto* refusal = std::get_if<Refusal>(&launcher)) return *refusal;

  const Tensors tensors = problem.tensors();
  const Inputs placed(device, tensors, inputs, conditions.alignment);
  Values values(tensors.output.elements(), std::nan(""));
  const Placed output = place(device, tensors.output, values, conditions.alignment);
  const std::size_t workspace_bytes = std::get<0>(recipe)->workspace_bytes();
  const Buffer workspace =
      workspace_bytes > 0 ? device.copy_of(std::vector(workspace_bytes, std::byte{0xff})) : nullptr;
  std::get<0>(launcher)->launch({placed.pointers.data(), output.data, workspace.get()}, device.stream());

  std::vector<std::byte> bytes(tensors.output.bytes());
  device.download(bytes.data(), output.data, bytes.size());
  for (std::int64_t i = 0; i < std::ssize(values); ++i) {
    values[i] = device::load_element(static_cast<int>(tensors.output.dtype), bytes.data(),
                                     stored_index(tensors.output, i));
  }
  return values;
}

::testing::AssertionResult matches(const Problem& problem, const OrRefusal<Values>& actual,
                                   const Values& expected) {
  const auto failure = [&] { return ::testing::AssertionFailure() << problem.text() << ": "; };
  if (const auto* refusal = std::get_if<Refusal>(&actual)) return failure() << "refused: " << refusal->reason;
  const auto& values = std::get<Values>(actual);
  if (values.size() != expected.size())
    return failure() << values.size() << " elements, not " << expected.size();
  double largest = 1;
  for (const double value : expected) largest = std::max(largest, std::abs(value));
  const double rounding = std::array{0.0, 0x1p-11, 0x1p-8}[static_cast<int>(problem.tensors().output.dtype)];
  const bool exact = operation_of(problem).is_exact(problem);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double allowed = exact ? 0 : rounding * std::abs(expected[i]) + 1e-5 * largest;
    if (!(std::abs(values[i] - expected[i]) <= allowed))
      return failure() << "element " << i << " is " << values[i] << ", not " << expected[i];
  }
  return ::testing::AssertionSuccess();
}

std::shared_ptr<Device> first_gpu() {
  const std::shared_ptr<Device> device = open_device("");
  return device->hardware().is_cpu() ? nullptr : device;
}

}  // namespace tilesweep::testing
