#include "tilesweep/cost_model/files.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>

#include "cli_support/temp_folder.hpp"
#include "tilesweep/cost_model/error.hpp"

namespace tilesweep {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(files, a_replaced_file_keeps_its_permissions_and_the_link_to_it) {
  const test::TempFolder folder;
  const std::string file = folder.write("file", "old");
  fs::permissions(file, fs::perms(0640));
  fs::create_symlink("file", folder / "link");
  const std::string contents(100'000, '\0');
  write_file_atomically(folder / "link", contents);
  EXPECT_EQ(read_file(file), contents);
  EXPECT_EQ(fs::status(file).permissions(), fs::perms(0640));
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
}

TEST(files, a_write_that_fails_leaves_the_old_file_and_nothing_else) {
  const test::TempFolder folder;
  const std::string file = folder.write("file", "old");
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit small{10, limit.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  EXPECT_THROW(write_file_atomically(file, std::string(100, 'x')), std::system_error);
  setrlimit(RLIMIT_FSIZE, &limit);
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(read_file(file), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(files, a_missing_path_or_a_folder_is_bad_input_and_is_named) {
  const test::TempFolder folder;
  for (const std::string& path : {folder / "absent/file", folder.path().string()}) {
    EXPECT_THAT([&] { read_file(path); }, ThrowsMessage<InputError>(HasSubstr(path)));
    EXPECT_THAT([&] { write_file_atomically(path, "x"); }, ThrowsMessage<InputError>(HasSubstr(path)));
  }
}

}  // namespace
}  // namespace tilesweep
