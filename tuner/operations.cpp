#include "tilesweep/tuner/operations.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "tilesweep/tuner/intents/conv_transpose2d.hpp"
#include "tilesweep/tuner/intents/features.hpp"
#include "tilesweep/tuner/intents/resize.hpp"
#include "tilesweep/tuner/intents/traits.hpp"

namespace tilesweep {

std::span<const RegisteredOperation> operations() {
  static const std::vector<RegisteredOperation> registered{
      {resize_operation(), resize_intent, resize_features(), resize_traits},
      {resize_backward_operation(), resize_backward_intent, resize_features(), resize_traits},
      {conv_transpose2d_operation(), conv_transpose2d_intent, conv_transpose2d_features(),
       conv_transpose2d_traits},
  };
  return registered;
}

const RegisteredOperation& find_operation(std::string_view name) {
  for (const RegisteredOperation& entry : operations()) {
    if (entry.operation.problem_type().name == name) return entry;
  }
  std::vector<std::string_view> names;
  for (const RegisteredOperation& entry : operations()) names.push_back(entry.operation.problem_type().name);
  throw InputError(unknown_name_message("operation", name, names));
}

ProblemWords split_problem(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  const std::string_view name = text.substr(0, text.find_first_of(space));
  return {find_operation(lower_case(name)).operation.problem_type(), split_words(text.substr(name.size()))};
}

Problem parse_problem(std::string_view text) {
  ProblemWords split = split_problem(text);
  return {split.type, std::move(split.words)};
}

}  // namespace tilesweep
