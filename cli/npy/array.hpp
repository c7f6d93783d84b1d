#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tilesweep/cost_model/tensor.hpp"

namespace tilesweep::cli {

/// The contents of a .npy file of version 1, 2 or 3. Every InputError from it names the file.
class NpyArray {
 public:
  explicit NpyArray(const std::string& path);

  const std::string& path() const { return path_; }
  const std::vector<std::int64_t>& shape() const { return shape_; }
  /// "float64", "uint8".
  std::string type_name() const;
  /// Empty for other types. NumPy has no bfloat16: ml_dtypes saves it as two opaque bytes, 'V2'.
  std::optional<Dtype> dtype() const;

  /// The elements in C order, rounded to `target`. The view may point into `scratch`.
  std::string_view elements_as(Dtype target, std::string& scratch) const;

 private:
  void parse();
  void parse_type(std::string_view descr);
  double value_at(std::int64_t index) const;

  std::string path_;
  std::string contents_;
  std::size_t data_offset_ = 0;
  std::vector<std::int64_t> shape_;
  bool fortran_order_ = false;
  bool big_endian_ = false;
  char kind_ = 0;
  int size_ = 0;
};

/// What precedes the elements in a .npy file, in C order and little-endian.
std::string npy_header(const std::vector<std::int64_t>& shape, Dtype dtype);

}  // namespace tilesweep::cli
