#include "cli_support/run_command.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "tilesweep/cost_model/files.hpp"

namespace tilesweep::test {

std::ostream& operator<<(std::ostream& stream, const Finished& finished) {
  return stream << "exit " << finished.exit_code << "\nstdout: " << finished.out
                << "\nstderr: " << finished.err;
}

std::string tilesweep_path() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "tilesweep";
}

Process::Process(Strings command, const Strings& environment) {
  // env replaces itself with the program, so the process id is the program's.
  command.insert(command.begin(), environment.begin(), environment.end());
  command.insert(command.begin(), "env");
  std::vector<char*> argv;
  for (std::string& word : command) argv.push_back(word.data());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, (output_ / "out").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, (output_ / "err").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  const int error = posix_spawnp(&pid_, argv[0], &files, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category(), "posix_spawnp");
}

Process::~Process() {
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

Finished Process::wait() {
  int status = 0;
  if (pid_ == 0 || waitpid(std::exchange(pid_, 0), &status, 0) < 0)
    throw std::runtime_error("waitpid failed");
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(output_ / "out"),
          read_file(output_ / "err")};
}

Finished run_tilesweep(Strings arguments, const Strings& environment) {
  arguments.insert(arguments.begin(), tilesweep_path());
  return Process(std::move(arguments), environment).wait();
}

}  // namespace tilesweep::test
