#pragma once

#include <deque>
#include <memory>

#include "tilesweep/sweeps/job.hpp"
#include "tilesweep/sweeps/progress.hpp"
#include "tilesweep/sweeps/worker_process.hpp"

namespace tilesweep::sweeps {

class ModelRun;

/// One device: its worker, which is watched and replaced, and the jobs that the worker has been sent.
class Lane {
 public:
  /// Starts the worker. `timeout` is how long it may be silent while it compiles or runs blueprints.
  Lane(Open open, Seconds timeout, Progress& progress);

  /// Handles what has happened since the last call, and never waits. Throws where the first worker cannot
  /// open the device.
  void step();
  int socket() const { return worker_ && !dying_ ? worker_->channel().socket() : -1; }

  /// Empty until the device is open.
  const std::optional<DeviceInfo>& info() const { return info_; }
  /// Empty until calibrate() has been answered.
  const std::optional<Ceilings>& ceilings() const { return ceilings_; }
  void calibrate(std::vector<Task> coming);

  /// Needs the ceilings. It measures the run's problems once that has started.
  void join(ModelRun& run);
  bool is_busy() const { return !jobs_.empty(); }
  /// Begins what stop() waits for, so that many workers can end together.
  void interrupt();
  /// Ends the worker for good, and hands back the unfinished jobs.
  void stop();

 private:
  void start_worker();
  void receive();
  void handle(Message& message);
  void feed();
  void watch();
  void kill(std::string reason, bool timed_out);
  void replace_worker();
  void end_task();
  void give_up(const std::string& reason);

  Open open_;
  Seconds timeout_;
  Progress& progress_;
  std::optional<DeviceInfo> info_;
  bool calibrating_ = false;
  std::optional<Ceilings> ceilings_;
  ModelRun* run_ = nullptr;
  std::optional<db::PartId> part_;
  /// The worker takes them in this order.
  std::deque<Job> jobs_;

  std::unique_ptr<WorkerProcess> worker_;
  bool opened_ = false;
  bool dying_ = false;
  Death death_;
  int idle_deaths_ = 0;
  Seconds silence_{};
  Moment last_step_ = Clock::now();
};

}  // namespace tilesweep::sweeps
