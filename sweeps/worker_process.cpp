#include "tilesweep/sweeps/worker_process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

#include "tilesweep/sweeps/signals.hpp"
#include "tilesweep/sweeps/worker.hpp"

namespace tilesweep::sweeps {

WorkerProcess::WorkerProcess() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "socketpair");
  }
  channel_.emplace(ends[0]);
  const Channel theirs(ends[1]);
  fcntl(ends[0], F_SETFL, O_NONBLOCK);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, theirs.socket(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
  // A terminal and Slurm signal every process of a job, and a worker's death would be charged to a blueprint.
  sigset_t blocked;
  sigemptyset(&blocked);
  for (const int signal : stop_signals) sigaddset(&blocked, signal);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &blocked);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  // This path stays the running binary even after a rebuild has replaced the file.
  const std::array<const char*, 3> argv{program_invocation_name, worker_command, nullptr};
  const int error =
      posix_spawn(&pid_, "/proc/self/exe", &files, &attributes, const_cast<char**>(argv.data()), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start a worker");
}

WorkerProcess::~WorkerProcess() {
  kill();
  const Moment limit = Clock::now() + Seconds(5);
  while (!ending() && Clock::now() < limit) std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

void WorkerProcess::kill() const {
  if (!ending_) ::kill(pid_, SIGKILL);
}

const std::optional<std::string>& WorkerProcess::ending() {
  int status = 0;
  if (!ending_ && waitpid(pid_, &status, WNOHANG) != 0) {
    ending_ = WIFSIGNALED(status)
                  ? fmt::format("signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)))
                  : fmt::format("exit status {}", WEXITSTATUS(status));
  }
  return ending_;
}

}  // namespace tilesweep::sweeps
