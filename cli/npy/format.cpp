#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>

#include "array.hpp"
#include "tilesweep/cost_model/arithmetic.hpp"
#include "tilesweep/cost_model/files.hpp"

namespace tilesweep::cli {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "\x93NUMPY";

std::string_view skip(std::string_view text, std::string_view letters) {
  return text.substr(std::min(text.find_first_not_of(letters), text.size()));
}

/// The header is a Python dictionary. This gives all that follows a key's colon.
std::string_view after_key(std::string_view header, std::string_view key) {
  const std::size_t at = header.find(key);
  if (at == header.npos) throw InputError(fmt::format("its header has no '{}'", key));
  return skip(skip(header.substr(at + key.size()), "'\""), ": ");
}

std::vector<std::int64_t> read_shape(std::string_view text) {
  const std::size_t close = text.find(')');
  if (!text.starts_with('(') || close == text.npos) throw InputError("its header's shape is not a tuple");
  std::vector<std::int64_t> shape;
  // Python 2 put an L after each number.
  for (text = text.substr(1, close - 1); !(text = skip(text, ", L")).empty();) {
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), shape.emplace_back());
    if (error != std::errc() || shape.back() < 0)
      throw InputError("its header's shape must hold integers from 0 to 2^63 - 1");
    text.remove_prefix(stop - text.data());
  }
  return shape;
}

}  // namespace

NpyArray::NpyArray(const std::string& path) : path_(path), contents_(read_file(path)) {
  try {
    parse();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path_, error.what()));
  }
}

void NpyArray::parse() {
  const std::string_view file = contents_;
  if (file.starts_with("PK"))
    throw InputError("it is a zip archive (.npz or .pt); save one array with numpy.save");
  if (!file.starts_with(magic) || file.size() < 12)
    throw InputError("it is not a .npy file; save it with numpy.save");
  const int version = static_cast<unsigned char>(file[6]);
  if (version < 1 || version > 3)
    throw InputError(fmt::format("it has .npy version {}; 1, 2 and 3 are allowed", version));
  const std::size_t length_bytes = version == 1 ? 2 : 4;
  std::uint32_t length = 0;
  std::memcpy(&length, &file[8], length_bytes);
  data_offset_ = 8 + length_bytes + length;
  if (data_offset_ > file.size()) throw InputError("it is cut short inside its header");

  const std::string_view header = file.substr(8 + length_bytes, length);
  parse_type(after_key(header, "descr"));
  const std::string_view order = after_key(header, "fortran_order");
  fortran_order_ = order.starts_with("True");
  if (!fortran_order_ && !order.starts_with("False"))
    throw InputError("its fortran_order must be True or False");
  shape_ = read_shape(after_key(header, "shape"));

  std::int64_t bytes = size_;
  for (const std::int64_t extent : shape_) bytes = checked_product("its size in bytes", {bytes, extent});
  const auto held = static_cast<std::int64_t>(file.size() - data_offset_);
  if (held != bytes) {
    throw InputError(fmt::format("shape [{}] of {} needs {} bytes, but {} follow the header: {}",
                                 fmt::join(shape_, ", "), type_name(), bytes, held,
                                 held < bytes ? "it is cut short" : "only one array is allowed"));
  }
}

void NpyArray::parse_type(std::string_view descr) {
  constexpr std::string_view allowed = "float16, float32, float64, bfloat16, integers and bool are allowed";
  if (descr.starts_with('['))
    throw InputError(fmt::format("it holds records with named fields; {}", allowed));
  descr = skip(descr, "'\"");
  descr = descr.substr(0, std::min<std::size_t>(descr.find_first_of("'\""), 16));
  const std::string_view code = skip(descr, "<>|=");
  constexpr std::array<std::string_view, 13> codes{"f2", "f4", "f8", "V2", "b1", "i1", "i2",
                                                   "i4", "i8", "u1", "u2", "u4", "u8"};
  if (std::find(codes.begin(), codes.end(), code) == codes.end()) {
    throw InputError(fmt::format("it holds elements of type '{}'; {}", descr, allowed));
  }
  big_endian_ = descr.starts_with('>');
  kind_ = code[0];
  size_ = code[1] - '0';
}

std::string NpyArray::type_name() const {
  if (kind_ == 'b') return "bool";
  return fmt::format("{}{}",
                     kind_ == 'f'   ? "float"
                     : kind_ == 'V' ? "bfloat"
                     : kind_ == 'i' ? "int"
                                    : "uint",
                     8 * size_);
}

std::optional<Dtype> NpyArray::dtype() const {
  if (kind_ == 'V') return Dtype::bf16;
  if (kind_ != 'f' || size_ == 8) return {};
  return size_ == 4 ? Dtype::f32 : Dtype::f16;
}

std::string npy_header(const std::vector<std::int64_t>& shape, Dtype dtype) {
  std::string text = fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                 std::array{"f4", "f2", "V2"}[static_cast<int>(dtype)],
                                 fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  constexpr std::int64_t prefix = 10;
  text.resize(round_up(prefix + std::ssize(text) + 1, 64) - prefix, ' ');
  text.back() = '\n';
  return std::string(magic) + '\1' + '\0' + static_cast<char>(text.size()) +
         static_cast<char>(text.size() >> 8) + text;
}

}  // namespace tilesweep::cli
