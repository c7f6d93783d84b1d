#include "tilesweep/cost_model/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

#include "tilesweep/cost_model/error.hpp"

namespace tilesweep {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < to.size(); ++j) {
      const std::size_t best = std::min({row[j] + 1, row[j + 1] + 1, diagonal + (letter != to[j])});
      diagonal = std::exchange(row[j + 1], best);
    }
  }
  return row.back();
}

}  // namespace

Words split_words(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  Words words;
  for (std::size_t end = 0, begin = 0; (begin = text.find_first_not_of(space, end)) != text.npos;) {
    end = text.find_first_of(space, begin);
    const std::string_view word = text.substr(begin, end - begin);
    const std::size_t equals = word.find('=');
    if (equals == 0 || equals == word.npos) {
      throw InputError(fmt::format("'{}' is not of the form key=value", word));
    }
    const std::string_view key = word.substr(0, equals);
    if (const Word* earlier = find_word(words, key)) {
      throw InputError(fmt::format("{} is given twice: {}={} and {}", key, key, earlier->value, word));
    }
    words.push_back({std::string(key), std::string(word.substr(equals + 1))});
  }
  return words;
}

std::string join_words(const Words& words) {
  std::string text;
  for (const auto& [key, value] : words) text.append(text.empty() ? "" : " ").append(key + "=").append(value);
  return text;
}

const Word* find_word(const Words& words, std::string_view key) {
  const auto found = std::find_if(words.begin(), words.end(), [&](const Word& w) { return w.key == key; });
  return found == words.end() ? nullptr : &*found;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::string unknown_name_message(std::string_view what, std::string_view name,
                                 std::span<const std::string_view> known) {
  const std::string lower = lower_case(name);
  const auto nearest = std::min_element(known.begin(), known.end(), [&](auto left, auto right) {
    return edit_distance(lower, left) < edit_distance(lower, right);
  });
  if (nearest == known.end()) return fmt::format("unknown {} '{}'; none is allowed", what, name);
  const bool is_near = 2 * edit_distance(lower, *nearest) <= std::max(lower.size(), nearest->size());
  return fmt::format("unknown {} '{}'{} Allowed: {}", what, name,
                     is_near ? fmt::format("; did you mean '{}'?", *nearest) : ".", fmt::join(known, ", "));
}

void require_known_key(const Word& word, std::span<const std::string_view> keys) {
  if (std::find(keys.begin(), keys.end(), word.key) != keys.end()) return;
  throw InputError(
      fmt::format("{}={}: {}", word.key, word.value, unknown_name_message("key", word.key, keys)));
}

}  // namespace tilesweep
