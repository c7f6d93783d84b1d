#include "tilesweep/cost_model/problem.hpp"

#include <fmt/core.h>

#include <utility>

#include "tilesweep/cost_model/arithmetic.hpp"

namespace tilesweep {
namespace {

Record read_record(const ProblemType& type, Words words) {
  const std::vector<std::string_view> keys = type.accepted_keys();
  for (const Word& word : words) require_known_key(word, keys);
  if (type.expand != nullptr) type.expand(words);
  return {type.schema, words};
}

}  // namespace

std::vector<std::string_view> ProblemType::accepted_keys() const {
  std::vector<std::string_view> keys = key_names(schema);
  keys.insert(keys.end(), shorthands.begin(), shorthands.end());
  return keys;
}

Problem::Problem(const ProblemType& type, Words words) : Problem(type, read_record(type, std::move(words))) {}

Problem::Problem(const ProblemType& type, const Record& record) : type_(&type), record_(record) {
  try {
    const Tensors buffers = tensors();
    std::int64_t total = buffers.output.bytes();
    for (const Tensor& input : buffers.inputs)
      total = checked_sum("the size in bytes", {total, input.bytes()});
    work();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", text(), error.what()));
  }
}

std::string Problem::text() const { return fmt::format("{} {}", type_->name, record_.text()); }

}  // namespace tilesweep
