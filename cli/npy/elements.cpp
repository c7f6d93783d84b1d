#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "array.hpp"
#include "tilesweep/cost_model/error.hpp"
#include "tilesweep/kernels/device/elements.cuh"

namespace tilesweep::cli {
namespace {

/// Visits the elements in C order, and says where each is stored.
class StoredIndex {
 public:
  StoredIndex(const std::vector<std::int64_t>& shape, bool fortran_order) {
    std::int64_t count = 1;
    if (!fortran_order) return;
    for (const std::int64_t extent : shape) {
      axes_.insert(axes_.begin(), {extent, count});
      count *= extent;
    }
  }

  std::int64_t next() {
    const std::int64_t current = index_;
    if (axes_.empty()) ++index_;
    for (Axis& axis : axes_) {
      index_ += axis.stride;
      if (++axis.position < axis.extent) break;
      index_ -= axis.stride * axis.extent;
      axis.position = 0;
    }
    return current;
  }

 private:
  struct Axis {
    std::int64_t extent;
    std::int64_t stride;
    std::int64_t position = 0;
  };
  /// The last axis first; empty where the file is in C order already.
  std::vector<Axis> axes_;
  std::int64_t index_ = 0;
};

template <class Word>
std::uint64_t load(const char* address) {
  Word word;
  std::memcpy(&word, address, sizeof word);
  return word;
}

}  // namespace

double NpyArray::value_at(std::int64_t index) const {
  const char* address = &contents_[data_offset_ + index * size_];
  std::uint64_t bits = size_ == 1   ? load<std::uint8_t>(address)
                       : size_ == 2 ? load<std::uint16_t>(address)
                       : size_ == 4 ? load<std::uint32_t>(address)
                                    : load<std::uint64_t>(address);
  const int unused = 64 - 8 * size_;
  if (big_endian_) bits = __builtin_bswap64(bits) >> unused;
  if (kind_ == 'i') return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
  if (kind_ == 'u' || kind_ == 'b') return static_cast<double>(bits);
  if (size_ == 8) return std::bit_cast<double>(bits);
  return device::decode(size_ == 4 ? device::f32 : kind_ == 'f' ? device::f16 : device::bf16, bits);
}

std::string_view NpyArray::elements_as(Dtype target, std::string& scratch) const {
  const std::string_view data = std::string_view(contents_).substr(data_offset_);
  if (dtype() == target && !big_endian_ && !fortran_order_) return data;
  if (target == Dtype::bf16 && size_ == 2 && !dtype()) {
    throw InputError(
        fmt::format("{}: {} could be values or the bits of bfloat16; save values with "
                    ".astype('float32'), or bits with .view('V2')",
                    path_, type_name()));
  }
  const auto count = static_cast<std::int64_t>(data.size()) / size_;
  const int type = static_cast<int>(target);
  scratch.resize(count * element_bytes(target));
  StoredIndex stored(shape_, fortran_order_);
  for (std::int64_t i = 0; i < count; ++i) {
    const double value = value_at(stored.next());
    device::store_element(type, scratch.data(), i, static_cast<float>(value));
    if (std::isinf(device::load_element(type, scratch.data(), i)) && !std::isinf(value)) {
      throw InputError(fmt::format("{}: element {} is {}, which is too large for dtype={}", path_, i, value,
                                   dtype_names[type]));
    }
  }
  return scratch;
}

}  // namespace tilesweep::cli
