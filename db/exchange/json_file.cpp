#include "tilesweep/db/exchange/json_file.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <array>
#include <cstring>
#include <nlohmann/json.hpp>

#include "tilesweep/cost_model/error.hpp"

namespace tilesweep::db {
namespace {

constexpr std::size_t max_bytes = std::size_t{1} << 30;
constexpr int max_depth = 64;

/// zlib passes through what is not gzipped.
std::string read_unzipped(const std::filesystem::path& file) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> stream(gzopen(file.c_str(), "rbe"), &gzclose);
  if (!stream) throw InputError(fmt::format("{}: {}", file.string(), std::strerror(errno)));
  std::string text;
  std::array<char, 1 << 16> block;
  for (int count = 0; (count = gzread(stream.get(), block.data(), block.size())) > 0;) {
    text.append(block.data(), count);
    if (text.size() > max_bytes)
      throw InputError(fmt::format("{}: it holds more than 1 GiB of text", file.string()));
  }
  int code = Z_OK;
  const char* message = gzerror(stream.get(), &code);
  if (code != Z_OK) throw InputError(message);
  return text;
}

struct Outline {
  /// Objects and arrays that are open at the end.
  int depth = 0;
  /// Just past the opening of the last object under the root, or past its last whole member.
  std::size_t last_whole_entry = 0;
};

/// Also overwrites Python's NaN and Infinity, which are not JSON, with empty strings of the same length.
Outline scan(std::string& text, const std::filesystem::path& file) {
  Outline outline;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') {
      for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
    } else if (letter == '{' || letter == '[' || letter == '}' || letter == ']') {
      outline.depth += letter == '{' || letter == '[' ? 1 : -1;
      if (outline.depth == 2) outline.last_whole_entry = at + 1;
      if (outline.depth > max_depth) {
        throw InputError(fmt::format("{}: it is nested more than {} deep", file.string(), max_depth));
      }
    } else if (letter == 'N' || letter == 'I' || letter == '-') {
      for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
        if (text.compare(at, word.size(), word) != 0) continue;
        text.replace(at, word.size(), fmt::format("{:{}}", "\"\"", word.size()));
        ++at;
      }
    }
  }
  return outline;
}

}  // namespace

nlohmann::json read_json_file(const std::filesystem::path& file, bool& cut_short) {
  std::string text = read_unzipped(file);
  const Outline outline = scan(text, file);
  cut_short = outline.depth > 0;
  if (cut_short) {
    auto closed = nlohmann::json::parse(text.substr(0, outline.last_whole_entry) + "}}", nullptr, false);
    if (closed.contains("cache")) return closed;
  }
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view what = error.what();
    throw InputError(
        fmt::format("{}: not valid JSON: {}", file.string(), what.substr(what.find(' ') + 1, 300)));
  }
}

}  // namespace tilesweep::db
