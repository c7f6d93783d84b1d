#include "tensor_files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tilesweep/cost_model/names.hpp"
#include "tilesweep/kernels/device/elements.cuh"

namespace tilesweep::cli {
namespace {

using Arrays = std::map<std::string, NpyArray>;

Arrays read_arrays(const TensorFiles::Paths& paths) {
  Arrays arrays;
  for (const auto& [name, path] : paths) {
    if (!path.empty() || name == "input") arrays.try_emplace(name, path);
  }
  return arrays;
}

const Field* find_field(const ProblemType& type, std::string_view name) {
  const auto found = std::ranges::find(type.schema, name, &Field::name);
  return found == type.schema.end() ? nullptr : &*found;
}

Layout layout_of(const ProblemType& type, const Words& words) {
  const Word* word = find_word(words, "layout");
  const Field* field = find_field(type, "layout");
  if (field == nullptr) return Layout::nchw;
  return static_cast<Layout>((word != nullptr ? field->parse(word->value) : field->fallback).h);
}

Problem complete(const ProblemType& type, Words words, const Arrays& arrays) {
  const NpyArray& input = arrays.at("input");
  const std::vector<std::int64_t>& shape = input.shape();
  const Layout layout = layout_of(type, words);
  if (shape.size() != 4 || std::ranges::count(shape, 0) > 0) {
    throw InputError(
        fmt::format("{}: its shape is [{}]; it must have four axes, none empty, in the order of layout={}",
                    input.path(), fmt::join(shape, ", "), choice_name(layout)));
  }
  const auto supply = [&](std::string_view key, std::string_view value) {
    if (find_field(type, key) != nullptr && find_word(words, key) == nullptr) {
      words.push_back({std::string(key), std::string(value)});
    }
  };
  const bool last = layout == Layout::nhwc;
  supply("n", std::to_string(shape[0]));
  supply("c", std::to_string(shape[last ? 3 : 1]));
  if (const std::optional<Dtype> dtype = input.dtype()) {
    supply("dtype", choice_name(*dtype));
  } else if (find_word(words, "dtype") == nullptr) {
    throw InputError(fmt::format("{}: it holds {}; to convert it, give dtype= one of {}", input.path(),
                                 input.type_name(), fmt::join(dtype_names, ", ")));
  }
  // An optional input has a boolean key of its own name.
  for (const auto& [name, array] : arrays) supply(name, "true");
  // A shorthand may stand for the input's extent, or may need it.
  if (type.expand != nullptr && std::ranges::all_of(type.schema, [&](const Field& field) {
        return field.kind != FieldKind::pair || field.name == type.input_extent_key ||
               find_word(words, field.name) != nullptr;
      })) {
    type.expand(words);
  }
  supply(type.input_extent_key, fmt::format("{}x{}", shape[last ? 1 : 2], shape[last ? 2 : 3]));
  return {type, std::move(words)};
}

void require_agreement(const Problem& problem, const Arrays& arrays) {
  const std::vector<Tensor> inputs = problem.tensors().inputs;
  for (const Tensor& tensor : inputs) {
    const auto found = arrays.find(std::string(tensor.name));
    const std::vector<std::int64_t> shape = tensor.stored_shape();
    const std::string need =
        fmt::format("{} needs its {} with shape [{}]", problem.text(), tensor.name, fmt::join(shape, ", "));
    if (found == arrays.end()) throw InputError(fmt::format("--{} is missing: {}", tensor.name, need));
    const NpyArray& array = found->second;
    if (array.shape() != shape) {
      throw InputError(
          fmt::format("{}: its shape is [{}], but {}", array.path(), fmt::join(array.shape(), ", "), need));
    }
  }
  for (const auto& [name, array] : arrays) {
    if (std::ranges::count(inputs, name, &Tensor::name) == 0) {
      throw InputError(
          fmt::format("--{} {} is not allowed: {} has no {}", name, array.path(), problem.text(), name));
    }
  }
}

}  // namespace

TensorFiles::TensorFiles(const ProblemType& type, Words words, const Paths& paths)
    : arrays_(read_arrays(paths)), problem_(complete(type, std::move(words), arrays_)) {
  require_agreement(problem_, arrays_);
}

Buffer TensorFiles::upload(const Tensor& input, Device& device) const {
  std::string scratch;
  const std::string_view elements = arrays_.at(std::string(input.name)).elements_as(input.dtype, scratch);
  Buffer buffer = device.allocate(elements.size());
  device.upload(buffer.get(), elements.data(), elements.size());
  return buffer;
}

std::string TensorFiles::download(const Buffer& output, Device& device) const {
  const Tensor tensor = problem_.tensors().output;
  const bool widen = tensor.dtype == Dtype::bf16 && arrays_.at("input").dtype() != Dtype::bf16;
  std::string file = npy_header(tensor.stored_shape(), widen ? Dtype::f32 : tensor.dtype);
  const std::size_t start = file.size();
  file.resize(start + tensor.bytes() * (widen ? 2 : 1));
  if (!widen) {
    device.download(&file[start], output.get(), tensor.bytes());
    return file;
  }
  std::vector<std::uint16_t> narrow(tensor.elements());
  device.download(narrow.data(), output.get(), tensor.bytes());
  for (std::int64_t i = 0; i < std::ssize(narrow); ++i) {
    device::store_element(device::f32, &file[start], i, device::decode(device::bf16, narrow[i]));
  }
  return file;
}

}  // namespace tilesweep::cli
