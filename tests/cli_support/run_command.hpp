#pragma once

#include <sys/types.h>

#include <ostream>
#include <string>
#include <vector>

#include "cli_support/temp_folder.hpp"

namespace tilesweep::test {

using Strings = std::vector<std::string>;

struct Finished {
  /// 128 plus the signal's number where one ended the process.
  int exit_code = 0;
  std::string out;
  std::string err;
};
std::ostream& operator<<(std::ostream& stream, const Finished& finished);

/// The command that was built beside the running test.
std::string tilesweep_path();

/// A running program, found on PATH and started with no shell. `environment` holds NAME=value words, which
/// are added to the test's own. It is killed if nobody waits for it.
class Process {
 public:
  explicit Process(Strings command, const Strings& environment = {});
  ~Process();

  pid_t pid() const { return pid_; }
  Finished wait();

 private:
  TempFolder output_;
  pid_t pid_ = 0;
};

/// Runs `tilesweep ARGUMENTS...` to its end.
Finished run_tilesweep(Strings arguments, const Strings& environment = {});

}  // namespace tilesweep::test
