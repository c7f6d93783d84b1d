#pragma once

#include <gmock/gmock.h>

#include <cstdlib>

#include "support/cases.hpp"
#include "support/emulator.hpp"
#include "tilesweep/kernels/resize/blueprint.hpp"
#include "tilesweep/tilesweep.hpp"

namespace tilesweep::testing {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

inline Problem upsample(std::int64_t c, std::int64_t extent = 16) {
  return ResizeProblem{.c = c, .in = {extent, extent}, .out = {2 * extent, 2 * extent}};
}

inline Blueprint with_rows(std::int64_t rows) {
  return Record::of(ResizeBlueprint{.planes = 1, .rows = rows});
}

inline TableSection empty_section(const Hardware& hardware) {
  return {hardware.model, hardware.architecture, "resize", "0123456789abcdef", "cold"};
}

/// Sets an environment variable until the end of the scope.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value.c_str(), 1);
  }
  ~ScopedVariable() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};

}  // namespace tilesweep::testing
