#pragma once

#include <map>

#include "array.hpp"
#include "tilesweep/cost_model/problem.hpp"
#include "tilesweep/kernels/device.hpp"

namespace tilesweep::cli {

/// A problem together with the files that hold its inputs.
class TensorFiles {
 public:
  /// By the name of the tensor; "" where none is given.
  using Paths = std::map<std::string, std::string>;

  /// Keys that `words` lacks come from the files. Throws InputError unless files and problem agree.
  TensorFiles(const ProblemType& type, Words words, const Paths& paths);

  const Problem& problem() const { return problem_; }
  Buffer upload(const Tensor& input, Device& device) const;
  /// The output as a .npy file. bf16 is widened to float32, which NumPy can read, unless the input was bf16.
  std::string download(const Buffer& output, Device& device) const;

 private:
  std::map<std::string, NpyArray> arrays_;
  Problem problem_;
};

}  // namespace tilesweep::cli
