#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tilesweep {

/// One `key=value` of the text form.
struct Word {
  std::string key;
  std::string value;
  bool operator==(const Word&) const = default;
};
using Words = std::vector<Word>;

/// Splits at white space. Throws InputError for a word that is not `key=value`, or a key given twice.
Words split_words(std::string_view text);
std::string join_words(const Words& words);

/// The word with this key, or null.
const Word* find_word(const Words& words, std::string_view key);

std::string lower_case(std::string_view text);

/// "unknown key 'mdoe'; did you mean 'mode'? Allowed: n, c, mode", where `what` is "key".
std::string unknown_name_message(std::string_view what, std::string_view name,
                                 std::span<const std::string_view> known);

/// Throws InputError, with that message, unless the key is one of `keys`.
void require_known_key(const Word& word, std::span<const std::string_view> keys);

}  // namespace tilesweep
