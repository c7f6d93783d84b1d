#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

#include "tilesweep/cost_model/field.hpp"
#include "tilesweep/cost_model/words.hpp"

namespace tilesweep {

/// The keys of one type, in the order of its text form.
using Schema = std::vector<Field>;

std::vector<std::string_view> key_names(const Schema& schema);

namespace detail {

inline constexpr std::array<std::string_view, 2> boolean_names{"false", "true"};

template <class Member>
Value to_value(const Member& member) {
  if constexpr (std::is_same_v<Member, Extent>) {
    return member;
  } else if constexpr (std::is_same_v<Member, CountOrAuto>) {
    return {member.count};
  } else {
    return {static_cast<std::int64_t>(member)};
  }
}

template <class Member>
Member from_value(Value value) {
  if constexpr (std::is_same_v<Member, Extent>) {
    return value;
  } else if constexpr (std::is_same_v<Member, CountOrAuto>) {
    return {value.h};
  } else {
    return static_cast<Member>(value.h);
  }
}

template <class Member>
Field describe(std::string_view name, const Member& member, Rule rule) {
  Field field{name, FieldKind::integer, rule, {}, to_value(member)};
  if constexpr (std::is_same_v<Member, Extent>) {
    field.kind = FieldKind::pair;
  } else if constexpr (std::is_same_v<Member, CountOrAuto>) {
    field.kind = FieldKind::count_or_auto;
  } else if constexpr (std::is_same_v<Member, bool>) {
    field.kind = FieldKind::boolean;
    field.choices = boolean_names;
  } else if constexpr (std::is_enum_v<Member>) {
    field.kind = FieldKind::choice;
    field.choices = choice_names(member);
  }
  return field;
}

}  // namespace detail

/// The schema of a struct with a field list: `static void fields(auto& self, auto&& key)`, which calls
/// `key(name, self.member, rule)` once for each member. Member initialisers are the defaults. An enum
/// needs a function `choice_names(Enum)` beside it.
template <class Typed>
const Schema& schema_of() {
  static const Schema schema = [] {
    Schema fields;
    const Typed defaults{};
    Typed::fields(defaults, [&](std::string_view name, const auto& member, Rule rule = {}) {
      fields.push_back(detail::describe(name, member, rule));
    });
    return fields;
  }();
  return schema;
}

/// The checked values of a struct with a field list, for code that must not know which struct it is.
class Record {
 public:
  static constexpr std::size_t max_keys = 16;

  /// Missing keys take their defaults. Throws InputError for an unknown, missing or bad key.
  Record(const Schema& schema, const Words& words);

  /// Throws InputError for a member outside its rule.
  template <class Typed>
  static Record of(const Typed& typed) {
    Record record(schema_of<Typed>());
    std::size_t index = 0;
    Typed::fields(typed, [&](std::string_view, const auto& member, Rule = {}) {
      record.set(index++, detail::to_value(member));
    });
    return record;
  }

  /// `Typed` must have the field list that this record was made from.
  template <class Typed>
  Typed as() const {
    Typed typed;
    std::size_t index = 0;
    Typed::fields(typed, [&]<class Member>(std::string_view, Member& member, Rule = {}) {
      member = detail::from_value<Member>(values_[index++]);
    });
    return typed;
  }

  const Schema& schema() const { return *schema_; }
  /// In the order of the schema.
  std::span<const Value> values() const { return {values_.data(), schema_->size()}; }
  /// Throws InputError for a value outside the key's rule.
  void set(std::size_t index, Value value);

  /// Every key, in canonical spelling.
  Words words() const;
  std::string text() const { return join_words(words()); }
  /// Without the keys that may be left out.
  std::string brief_text() const;

  auto operator<=>(const Record&) const = default;

 private:
  explicit Record(const Schema& schema) : schema_(&schema) {}

  const Schema* schema_;
  std::array<Value, max_keys> values_{};
};

/// How an operation is to be launched. Its keys are the operation's own.
using Blueprint = Record;

}  // namespace tilesweep
