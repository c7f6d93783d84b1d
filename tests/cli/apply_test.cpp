#include <gmock/gmock.h>

#include <algorithm>

#include "cli_support/run_command.hpp"
#include "tilesweep/cost_model/files.hpp"

namespace tilesweep::test {
namespace {

using ::testing::HasSubstr;

template <class T>
std::string bytes_of(const std::vector<T>& values, bool big_endian = false) {
  std::string bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
  for (auto at = bytes.begin(); big_endian && at != bytes.end(); at += sizeof(T))
    std::reverse(at, at + sizeof(T));
  return bytes;
}

std::string npy(const std::string& descr, const std::string& shape, const std::string& data,
                bool fortran = false, char version = 1) {
  std::string header = "{'descr': '" + descr + "', 'fortran_order': " + (fortran ? "True" : "False") +
                       ", 'shape': (" + shape + "), }";
  const std::size_t length_bytes = version == 1 ? 2 : 4;
  header.resize(128 - 8 - length_bytes - 1, ' ');
  header += '\n';
  return std::string("\x93NUMPY") + version + '\0' + static_cast<char>(header.size()) +
         std::string(length_bytes - 1, '\0') + header + data;
}

const std::vector<float> image{1, 2, 3, 4, 5, 6};
const std::string clean = npy("<f4", "1, 1, 2, 3", bytes_of(image));
const std::string widen = "resize scale=1x2 mode=nearest";
const std::string widened = npy("<f4", "1, 1, 2, 6", bytes_of<float>({1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6}));

class apply : public ::testing::Test {
 protected:
  Finished run(const std::string& problem, const std::string& input, const Strings& more = {}) {
    Strings arguments{"apply",    problem,         "--device", "cpu", "--input", folder.write("x.npy", input),
                      "--output", folder / "y.npy"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return run_tilesweep(arguments);
  }

  std::string result(const std::string& problem, const std::string& input, const Strings& more = {}) {
    const Finished finished = run(problem, input, more);
    return finished.exit_code == 0 ? read_file(folder / "y.npy") : finished.err;
  }

  void expect_refused(const std::string& problem, const std::string& input, const std::string& cause,
                      const Strings& more = {}) {
    folder.write("y.npy", "earlier");
    const Finished finished = run(problem, input, more);
    EXPECT_EQ(finished.exit_code, 2) << finished;
    EXPECT_THAT(finished.err, HasSubstr(cause));
    EXPECT_EQ(read_file(folder / "y.npy"), "earlier");
  }

  TempFolder folder;
};

TEST_F(apply, takes_the_shape_and_type_from_the_file) {
  EXPECT_EQ(result(widen, clean), widened);
  EXPECT_EQ(result("resize scale=2x1 mode=nearest layout=NHWC", npy("<f4", "1, 1, 2, 3", bytes_of(image))),
            npy("<f4", "1, 2, 2, 3", bytes_of(image) + bytes_of(image)));
}

TEST_F(apply, backward_reads_the_gradient_extent_from_the_file) {
  const std::string sums = npy("<f4", "1, 1, 2, 3", bytes_of<float>({2, 4, 6, 8, 10, 12}));
  EXPECT_EQ(result("resize_backward in=2x3 mode=nearest", widened), sums);
  EXPECT_EQ(result("resize_backward in=2x3 scale=1x2 mode=nearest", widened), sums);
}

TEST_F(apply, takes_a_weight_and_a_bias) {
  const std::string problem = "conv_transpose2d out_c=1 kernel=1x2 stride=1x2";
  const std::string weight = folder.write("w.npy", npy("<f4", "1, 1, 1, 2", bytes_of<float>({1, -1})));
  const std::string bias = folder.write("b.npy", npy("<f8", "1,", bytes_of<double>({10})));
  EXPECT_EQ(result(problem, clean, {"--weight", weight, "--bias", bias}),
            npy("<f4", "1, 1, 2, 6", bytes_of<float>({11, 9, 12, 8, 13, 7, 14, 6, 15, 5, 16, 4})));
  expect_refused(problem, clean, "--weight is missing");
  expect_refused(problem + " bias=true", clean, "--bias is missing", {"--weight", weight});
  expect_refused(problem + " bias=false", clean, "has no bias", {"--weight", weight, "--bias", bias});
}

TEST_F(apply, every_version_order_and_byte_order_gives_the_same_result) {
  EXPECT_EQ(result(widen, npy("<f4", "1, 1, 2, 3", bytes_of(image), false, 2)), widened);
  EXPECT_EQ(result(widen, npy("<f4", "1, 1, 2, 3", bytes_of(image), false, 3)), widened);
  EXPECT_EQ(result(widen, npy("<f4", "1L, 1L, 2L, 3L", bytes_of(image))), widened);
  EXPECT_EQ(result(widen, npy(">f4", "1, 1, 2, 3", bytes_of(image, true))), widened);
  EXPECT_EQ(result(widen, npy("<f4", "1, 1, 2, 3", bytes_of<float>({1, 4, 2, 5, 3, 6}), true)), widened);
}

TEST_F(apply, other_types_are_converted_only_on_request) {
  const std::string doubles = npy("<f8", "1, 1, 2, 3", bytes_of<double>({1, 2, 3, 4, 5, 6}));
  expect_refused(widen, doubles, "x.npy: it holds float64; to convert it, give dtype=");
  EXPECT_EQ(result(widen + " dtype=f32", doubles), widened);
  const std::string same = "resize scale=1 mode=nearest dtype=f32";
  EXPECT_EQ(result(same, npy("|u1", "1, 1, 1, 1", "\xff")), npy("<f4", "1, 1, 1, 1", bytes_of<float>({255})));
  EXPECT_EQ(result(same, npy(">i2", "1, 1, 1, 1", "\xff\xfe")),
            npy("<f4", "1, 1, 1, 1", bytes_of<float>({-2})));
  expect_refused(widen + " dtype=f16", npy("<f4", "1, 1, 1, 1", bytes_of<float>({1e5})),
                 "100000, which is too large");
}

TEST_F(apply, bf16_comes_back_in_the_form_in_which_it_was_given) {
  const std::string same = "resize scale=1 mode=nearest";
  const std::string opaque = npy("<V2", "1, 1, 1, 1", "\x80\x3f");
  EXPECT_EQ(result(same, opaque), opaque);
  EXPECT_EQ(result(same + " dtype=f32", opaque), npy("<f4", "1, 1, 1, 1", bytes_of<float>({1})));
  EXPECT_EQ(result(same + " dtype=bf16", npy("<f4", "1, 1, 1, 1", bytes_of<float>({1.006F}))),
            npy("<f4", "1, 1, 1, 1", bytes_of<float>({1.0078125F})));
  expect_refused(same + " dtype=bf16", npy("<u2", "1, 1, 1, 1", "\x80\x3f"), "values or the bits");
}

TEST_F(apply, unreadable_files_are_refused_with_the_cause) {
  expect_refused(widen, "", "not a .npy file");
  expect_refused(widen, "PK\x03\x04 and so on", ".npz");
  expect_refused(widen, clean.substr(0, 40), "cut short");
  expect_refused(widen, clean.substr(0, clean.size() - 1), "needs 24 bytes, but 23");
  expect_refused(widen, clean + clean, "only one array");
  expect_refused(widen, npy("<f4", "1, 1, 2, 3", bytes_of(image), false, 4), "version 4");
  expect_refused(widen, npy("<c8", "1, 1, 1, 3", bytes_of(image)), "'<c8'");
  expect_refused(widen, npy("<f4", "2, 3", bytes_of(image)), "four axes");
  expect_refused(widen, npy("<f4", "0, 1, 2, 3", ""), "none empty");
  expect_refused(widen, npy("<f4", "4000000000, 4000000000, 4000000000, 1", ""), "overflows");
}

TEST_F(apply, files_must_agree_with_the_problem) {
  expect_refused(widen + " c=3", clean, "its shape is [1, 1, 2, 3], but");
  expect_refused(widen, clean, "has no weight", {"--weight", folder.write("w.npy", clean)});
}

}  // namespace
}  // namespace tilesweep::test
