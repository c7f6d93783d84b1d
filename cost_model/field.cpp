#include "tilesweep/cost_model/field.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "tilesweep/cost_model/error.hpp"
#include "tilesweep/cost_model/words.hpp"

namespace tilesweep {
namespace {

bool in_bounds(const Rule& rule, std::int64_t number) { return rule.least <= number && number <= rule.most; }

std::optional<std::int64_t> read_bounded(const Rule& rule, std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !in_bounds(rule, number)) return {};
  return number;
}

std::optional<Value> read(const Field& field, std::string_view text) {
  if (!field.choices.empty()) {
    const auto found = std::find(field.choices.begin(), field.choices.end(), text);
    if (found == field.choices.end()) return {};
    return Value{found - field.choices.begin()};
  }
  if (field.kind == FieldKind::count_or_auto && text == "auto") return Value{};
  const bool pair = field.kind == FieldKind::pair;
  const std::size_t cross = pair ? text.find('x') : text.npos;
  const auto first = read_bounded(field.rule, text.substr(0, cross));
  const auto second = cross == text.npos ? first : read_bounded(field.rule, text.substr(cross + 1));
  if (!first || !second) return {};
  return Value{*first, pair ? *second : 0};
}

[[noreturn]] void reject(const Field& field, std::string_view text) {
  throw InputError(
      fmt::format("{}={} is not allowed: {} must be {}", field.name, text, field.name, field.allowed()));
}

}  // namespace

Value Field::parse(std::string_view text) const {
  const std::optional<Value> value = read(*this, lower_case(text));
  if (!value) reject(*this, text);
  return *value;
}

void Field::check(Value value) const {
  if (!choices.empty()) {
    if (value.h < 0 || value.h >= std::ssize(choices)) reject(*this, std::to_string(value.h));
  } else if (kind != FieldKind::count_or_auto || value.h != 0) {
    if (!in_bounds(rule, value.h) || (kind == FieldKind::pair && !in_bounds(rule, value.w))) {
      reject(*this, text(value));
    }
  }
}

std::string Field::text(Value value) const {
  if (!choices.empty()) return std::string(choices[value.h]);
  if (kind == FieldKind::pair) return fmt::format("{}x{}", value.h, value.w);
  if (kind == FieldKind::count_or_auto && value.h == 0) return "auto";
  return std::to_string(value.h);
}

std::string Field::allowed() const {
  if (!choices.empty()) return fmt::format("one of {}", fmt::join(choices, ", "));
  const std::string bounds = fmt::format("from {} to {}", rule.least, rule.most);
  if (kind == FieldKind::pair) return "HEIGHTxWIDTH, or one integer for both, each " + bounds;
  return (kind == FieldKind::count_or_auto ? "auto or an integer " : "an integer ") + bounds;
}

}  // namespace tilesweep
