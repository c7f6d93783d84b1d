#include "tilesweep/cost_model/record.hpp"

#include <fmt/core.h>

#include "tilesweep/cost_model/error.hpp"

namespace tilesweep {

std::vector<std::string_view> key_names(const Schema& schema) {
  std::vector<std::string_view> names;
  names.reserve(schema.size());
  for (const Field& field : schema) names.push_back(field.name);
  return names;
}

Record::Record(const Schema& schema, const Words& words) : schema_(&schema) {
  const std::vector<std::string_view> names = key_names(schema);
  for (const Word& word : words) require_known_key(word, names);
  for (std::size_t index = 0; index < schema.size(); ++index) {
    const Field& field = schema[index];
    const Word* word = find_word(words, field.name);
    if (word == nullptr && field.rule.required) {
      throw InputError(fmt::format("{} is missing: it must be {}", field.name, field.allowed()));
    }
    values_.at(index) = word != nullptr ? field.parse(word->value) : field.fallback;
  }
}

void Record::set(std::size_t index, Value value) {
  schema_->at(index).check(value);
  values_.at(index) = value;
}

Words Record::words() const {
  Words words;
  words.reserve(schema_->size());
  for (std::size_t index = 0; index < schema_->size(); ++index) {
    const Field& field = (*schema_)[index];
    words.push_back({std::string(field.name), field.text(values_[index])});
  }
  return words;
}

std::string Record::brief_text() const {
  const Words all = words();
  Words needed;
  for (std::size_t index = 0; index < all.size(); ++index) {
    const Field& field = (*schema_)[index];
    if (field.rule.required || values_[index] != field.fallback) needed.push_back(all[index]);
  }
  return join_words(needed);
}

}  // namespace tilesweep
