#include <gtest/gtest.h>

#include "fuzz/readers.hpp"
#include "tilesweep/cost_model/files.hpp"

namespace tilesweep::test {
namespace {

// The inputs are the fuzzer's seeds, and what it has found. Those named bad_* must be refused.
TEST(readers, accept_or_refuse_each_kept_input_as_its_name_says) {
  int inputs = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator("tests/fuzz/inputs")) {
    if (file.is_directory()) continue;
    const std::filesystem::path& path = file.path();
    SCOPED_TRACE(path);
    EXPECT_EQ(accepts(path.parent_path().filename().string(), read_file(path)),
              !path.filename().string().starts_with("bad_"));
    ++inputs;
  }
  EXPECT_GT(inputs, 0);
}

}  // namespace
}  // namespace tilesweep::test
