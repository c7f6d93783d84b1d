#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tilesweep/cost_model/record.hpp"
#include "tilesweep/cost_model/tensor.hpp"
#include "tilesweep/cost_model/work.hpp"

namespace tilesweep {

/// What is known of an operation's problems without a device.
struct ProblemType {
  std::string_view name;
  const Schema& schema;
  /// Both throw InputError for values that are invalid together.
  Tensors (*tensors)(const Record&);
  Work (*work)(const Record&);
  /// The key that gives the height and width of the first input.
  std::string_view input_extent_key = "in";
  /// Keys of the text form that stand for others, and the function that replaces them.
  std::vector<std::string_view> shorthands;
  void (*expand)(Words&) = nullptr;

  /// Every key that the text form accepts.
  std::vector<std::string_view> accepted_keys() const;
};

/// A valid problem of any operation. Its constructors throw InputError.
class Problem {
 public:
  Problem(const ProblemType& type, Words words);

  /// From a struct with a field list and a `static const ProblemType& type()`.
  template <class Typed>
  requires requires { Typed::type(); }
  Problem(const Typed& typed) : Problem(Typed::type(), Record::of(typed)) {}

  const ProblemType& type() const { return *type_; }
  const Record& record() const { return record_; }
  template <class Typed>
  Typed as() const {
    return record_.as<Typed>();
  }

  Tensors tensors() const { return type_->tensors(record_); }
  Work work() const { return type_->work(record_); }
  /// The operation and every key, in canonical spelling.
  std::string text() const;

  auto operator<=>(const Problem&) const = default;

 private:
  Problem(const ProblemType& type, const Record& record);

  const ProblemType* type_;
  Record record_;
};

}  // namespace tilesweep
