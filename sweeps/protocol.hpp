#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tilesweep/db/run.hpp"
#include "tilesweep/kernels/device.hpp"
#include "tilesweep/sweeps/duration.hpp"
#include "tilesweep/tuner/measure/task.hpp"

namespace tilesweep::sweeps {

// From the supervisor to a worker.

/// Comes first, and is answered with the DeviceInfo.
struct Open {
  std::string device;
  CacheMode cache = CacheMode::cold;
};

/// A TuningTask as text. It is answered with InFlight and Results any number of times, and then with Done.
struct Task {
  std::string problem;
  std::vector<std::string> blueprints;
  std::vector<std::string> finalists;
  std::vector<db::Result> known;
  bool guided = false;
  std::vector<std::string> seeds;
  bool singly = false;
  /// The task may take `share` of the time that is left until `end` when its turn comes, or `least`.
  std::optional<Moment> end;
  double share = 1;
  Seconds least{};
};

/// Is answered with the Ceilings.
struct Calibrate {
  /// Tasks that are to come, whose kernels can be compiled meanwhile.
  std::vector<Task> coming;
};

// From a worker to the supervisor.

struct InFlight {
  Activity activity = Activity::preparing;
  std::vector<std::string> blueprints;
};

using Results = std::vector<db::Result>;

struct Done {
  /// Its time ran out before an exhaustive search had measured every blueprint.
  bool cut_short = false;
};

/// The worker's last word.
struct Failure {
  std::string message;
  bool bad_input = false;
};

using Message = std::variant<Open, Calibrate, Task, DeviceInfo, Ceilings, InFlight, Results, Done, Failure>;

/// One end of the socket between two processes of the same binary. One thread may send while another
/// receives.
class Channel {
 public:
  /// Takes the descriptor over.
  explicit Channel(int socket) : socket_(socket) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  int socket() const { return socket_; }

  /// On a non-blocking socket, what does not fit waits for flush(). Sending to a dead peer does nothing.
  void send(const Message& message);
  void flush();

  /// Empty once the peer has gone, and on a non-blocking socket while no whole message has come.
  std::optional<Message> receive();
  bool peer_gone() const { return peer_gone_; }

 private:
  int socket_;
  std::string outgoing_;
  std::string incoming_;
  bool peer_gone_ = false;
};

}  // namespace tilesweep::sweeps
