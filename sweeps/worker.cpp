#include "tilesweep/sweeps/worker.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <deque>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "tilesweep/sweeps/protocol.hpp"
#include "tilesweep/tuner/measure/tuner.hpp"

namespace tilesweep::sweeps {
namespace {

/// Receives on a thread of its own, which ends the process when the supervisor goes, even during a hang.
class Inbox {
 public:
  explicit Inbox(Channel& channel) {
    std::thread([this, &channel] {
      while (std::optional<Message> message = channel.receive()) {
        const std::lock_guard lock(mutex_);
        messages_.push_back(std::move(*message));
        arrived_.notify_one();
      }
      _exit(0);
    }).detach();
  }

  std::optional<Message> take(bool wait) {
    std::unique_lock lock(mutex_);
    arrived_.wait(lock, [&] { return !wait || !messages_.empty(); });
    if (messages_.empty()) return {};
    Message message = std::move(messages_.front());
    messages_.pop_front();
    return message;
  }

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<Message> messages_;
};

class Worker {
 public:
  Worker(const WorkerParts& parts, Channel& channel, Inbox& inbox, const Open& open)
      : parts_(parts),
        channel_(channel),
        inbox_(inbox),
        device_(parts.open(open.device)),
        tuner_(device_, {.cache = open.cache}) {
    channel_.send(device_->info());
  }

  [[noreturn]] void run() {
    while (true) {
      collect();
      if (std::exchange(calibrate_, false)) channel_.send(tuner_.ceilings());
      if (queue_.empty()) continue;
      channel_.send(tune(queue_.front()));
      queue_.pop_front();
    }
  }

 private:
  struct Queued {
    TuningTask task;
    std::optional<Moment> end;
    double share;
    Seconds least;
    bool compiling = false;
  };

  Queued read(const Task& text) const {
    TuningTask task{.problem = parse_problem(text.problem), .guided = text.guided, .singly = text.singly};
    const Schema& schema = parts_.operation(task.problem).blueprint_schema();
    const auto parse = [&](const std::string& words) { return Blueprint(schema, split_words(words)); };
    std::ranges::transform(text.blueprints, std::back_inserter(task.blueprints), parse);
    std::ranges::transform(text.finalists, std::back_inserter(task.finalists), parse);
    std::ranges::transform(text.seeds, std::back_inserter(task.seeds), parse);
    for (const db::Result& result : text.known) {
      task.known.push_back({parse(result.blueprint), result.measurement});
      if (!result.alias_of.empty()) task.known.back().alias_of = parse(result.alias_of);
    }
    return {std::move(task), text.end, text.share, text.least};
  }

  /// Takes what has come, waiting only where there is nothing to do.
  void collect() {
    while (const std::optional<Message> message = inbox_.take(queue_.empty() && !calibrate_)) {
      if (const auto* task = std::get_if<Task>(&*message)) {
        queue_.push_back(read(*task));
      } else {
        calibrate_ = true;
        tuner_.compile_ceilings_ahead();
        for (const Task& text : std::get<Calibrate>(*message).coming) {
          const TuningTask coming = read(text).task;
          tuner_.compile_ahead(parts_.operation(coming.problem), coming);
        }
      }
    }
    for (Queued& queued : queue_) {
      // A compiler that aborted in the background would be taken for the one blueprint in flight.
      if (queued.task.singly) break;
      if (!std::exchange(queued.compiling, true)) {
        tuner_.compile_ahead(parts_.operation(queued.task.problem), queued.task);
      }
    }
  }

  Done tune(Queued& queued) {
    if (queued.end) {
      const Moment now = Clock::now();
      const Seconds slice = std::max((*queued.end - now) * queued.share, queued.least);
      queued.task.deadline = time_point_cast<Clock::duration>(std::min(now + slice, *queued.end));
    }
    const auto in_flight = [&](Activity activity, std::span<const Blueprint> blueprints) {
      InFlight message{activity};
      for (const Blueprint& blueprint : blueprints) message.blueprints.push_back(blueprint.text());
      channel_.send(std::move(message));
    };
    const auto finished = [&](std::span<const Outcome> outcomes, const Sensors& sensors) {
      Results results;
      for (const auto& [blueprint, measurement, alias_of] : outcomes) {
        results.push_back({blueprint.text(), measurement, sensors, alias_of ? alias_of->text() : ""});
      }
      channel_.send(std::move(results));
    };
    const TuningTask& task = queued.task;
    std::set<Blueprint> untried(task.blueprints.begin(), task.blueprints.end());
    for (const Outcome& outcome : tuner_.tune(parts_.operation(task.problem), task, {in_flight, finished})) {
      untried.erase(outcome.blueprint);
    }
    return {.cut_short = !task.guided && !untried.empty()};
  }

  const WorkerParts& parts_;
  Channel& channel_;
  Inbox& inbox_;
  std::shared_ptr<Device> device_;
  Tuner tuner_;
  std::deque<Queued> queue_;
  bool calibrate_ = false;
};

}  // namespace

void serve(const WorkerParts& parts) {
  struct stat input {};
  if (fstat(STDIN_FILENO, &input) != 0 || !S_ISSOCK(input.st_mode)) {
    throw InputError(std::string(worker_command) + " is started by sweep, not by hand");
  }
  // The inbox cannot notice the supervisor's death while the process is stopped.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_NAME, "tilesweep-work");
  // A night of crashes must not fill the disk with cores.
  const rlimit no_cores{0, 0};
  setrlimit(RLIMIT_CORE, &no_cores);

  Channel channel(STDIN_FILENO);
  Inbox inbox(channel);
  // Outside the try block, so that nothing is released on a device that has failed.
  std::optional<Worker> worker;
  try {
    worker.emplace(parts, channel, inbox, std::get<Open>(inbox.take(true).value())).run();
  } catch (const std::exception& error) {
    channel.send(Failure{error.what(), dynamic_cast<const InputError*>(&error) != nullptr});
  }
  _exit(1);
}

}  // namespace tilesweep::sweeps
