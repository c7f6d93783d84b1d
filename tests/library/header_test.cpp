#include "tilesweep/tuner/table/header.hpp"

#include "fixtures.hpp"

namespace tilesweep::testing {
namespace {

std::vector<TableSection> sample() {
  TableSection full = empty_section(nvidia_limits());
  full.device =
      "a \"card\" \\ */ ?\?/ {} \xc3\xa9"
      "7\n#error\\";
  full.entries = {{"c=3", "rows=2", 12.345}, {"c=4", "rows=4", 7}};
  full.blueprints = {"rows=1", "rows=2"};
  full.tree = {{"ratio_h", 0.70710677F}, {"elements", 3e9F}, {"", 0, {1}}, {"", 0, {2, 1}}, {"", 0, {}}};
  return {empty_section(amd_limits()), full};
}

TEST(table_header, reads_back_as_it_was_written) {
  EXPECT_TRUE(read_header(write_header(sample()), "t.hpp") == sample());
  EXPECT_TRUE(read_header(write_header({}), "t.hpp").empty());
}

TEST(table_header, has_one_row_for_each_entry_and_no_includes) {
  const std::string text = write_header(sample());
  EXPECT_THAT(text, HasSubstr("\n  {\"c=3\", \"rows=2\", 12.345},\n"));
  EXPECT_THAT(text,
              ::testing::Not(::testing::AnyOf(HasSubstr("#include"), HasSubstr("\n#error"), HasSubstr("?"))));
}

TEST(table_header, survives_windows_line_ends_and_a_byte_order_mark) {
  std::string text = "\xEF\xBB\xBF";
  for (const char letter : write_header(sample())) text += letter == '\n' ? "\r\n" : std::string(1, letter);
  EXPECT_TRUE(read_header(text, "t.hpp") == sample());
}

TEST(table_header, other_text_is_refused_with_its_line) {
  EXPECT_THAT([] { read_header("int main() {}\n", "t.hpp"); },
              ThrowsMessage<InputError>(HasSubstr("t.hpp:1:")));
  const std::string text = write_header(sample());
  for (std::size_t length = 0; length < text.find("List<Section> table"); ++length) {
    ASSERT_THROW(read_header(text.substr(0, length), "t.hpp"), InputError) << length;
  }
}

}  // namespace
}  // namespace tilesweep::testing
