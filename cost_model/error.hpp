#pragma once

#include <stdexcept>
#include <string>
#include <variant>

namespace tilesweep {

/// The user's problem, blueprint, file or option is at fault. The command exits with 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Why a device cannot run something that is valid in itself, with the requested and available figures.
struct Refusal {
  std::string reason;
};

template <class T>
using OrRefusal = std::variant<T, Refusal>;

}  // namespace tilesweep
