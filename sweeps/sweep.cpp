#include "tilesweep/sweeps/sweep.hpp"

#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <list>
#include <thread>

#include "tilesweep/db/reader.hpp"
#include "tilesweep/sweeps/estimate.hpp"
#include "tilesweep/sweeps/lane.hpp"
#include "tilesweep/sweeps/model_run.hpp"
#include "tilesweep/sweeps/signals.hpp"
#include "tilesweep/sweeps/summary.hpp"

namespace tilesweep::sweeps {
namespace {

/// The devices of one model, which share a run.
struct Group {
  DeviceInfo device;
  std::vector<Lane*> lanes;
  std::unique_ptr<ModelRun> run;
  bool complete = false;

  const Ceilings& ceilings() const { return lanes.front()->ceilings().value(); }
};

std::vector<Lane*> lanes_of(std::span<const Group> groups) {
  std::vector<Lane*> lanes;
  for (const Group& group : groups) lanes.insert(lanes.end(), group.lanes.begin(), group.lanes.end());
  return lanes;
}

bool is_same_card(const DeviceInfo& one, const DeviceInfo& other) {
  return one.name == other.name || (!one.uuid.empty() && one.uuid == other.uuid);
}

/// By the rule with which a run is resumed and its shards are joined.
bool can_share_a_run(const DeviceInfo& one, const DeviceInfo& other) {
  return db::differences({.hardware = one.hardware, .compiler = one.compiler},
                         {.hardware = other.hardware, .compiler = other.compiler})
      .empty();
}

class Supervisor {
 public:
  explicit Supervisor(const SweepOptions& options)
      : options_(options),
        end_(options.budget ? std::optional(start_ + *options.budget) : std::nullopt),
        plan_(read_grid(options.grid), options.shard),
        progress_(end_) {
    if (options.history) db::Reader{*options.history};
    catch_stop_signals();
    open_devices();
    for (const Group& group : groups_) plan_.require_within_limit(group.device.hardware);
    // Compiling for a GPU takes every core, so the CPU has its turn afterwards.
    const auto cpu = std::stable_partition(
        groups_.begin(), groups_.end(), [](const Group& group) { return !group.device.hardware.is_cpu(); });
    gpus_ = {groups_.begin(), cpu};
    cpus_ = {cpu, groups_.end()};
    calibrate(gpus_);
    calibrate(cpus_);
  }

  void print_estimates(std::ostream& out) const {
    for (const Group& group : groups_) {
      print_estimate(out, plan_, options_, group.device.hardware, group.ceilings(), std::ssize(group.lanes));
    }
  }

  std::int64_t run(std::ostream& out) {
    // Only these first writes wait for a query, so they come together.
    for (Group& group : groups_) {
      std::set<std::string> other_models;
      for (const Group& other : groups_) other_models.insert(other.device.hardware.model);
      other_models.erase(group.device.hardware.model);
      group.run = std::make_unique<ModelRun>(plan_, options_, progress_, group.device, group.ceilings(),
                                             std::ssize(group.lanes), other_models);
      for (Lane* lane : group.lanes) lane->join(*group.run);
    }
    measure(gpus_, end_ && !cpus_.empty() ? start_ + (*end_ - start_) / 2 : end_);
    measure(cpus_, end_);
    progress_.clear();

    const db::Reader reader(options_.database);
    std::int64_t failures = 0;
    for (const Group& group : groups_) {
      const auto statuses = reader.status_counts(group.run->id());
      print_summary(out, *group.run, reader.winners(group.run->id()), statuses, group.complete,
                    Clock::now() - start_);
      for (const auto& [status, count] : statuses) {
        if (status != Status::ok && status != Status::refused) failures += count;
      }
    }
    if (std::ranges::all_of(groups_, &Group::complete)) return failures;
    const char* cause = "a run did not finish";
    if (ran_out_of_time_) cause = "the budget is too short to cover every problem";
    if (stop_requested()) cause = "stopped by a signal";
    throw std::runtime_error(
        fmt::format("{}; what was measured is in {}, and --resume continues", cause, options_.database));
  }

 private:
  static void require(bool not_stopped) {
    if (!not_stopped) throw std::runtime_error("stopped by a signal before anything was measured");
  }

  /// The end of a budget that is kept for ending the workers and the last commit.
  Seconds closing_time() const {
    const Seconds budget = options_.budget.value_or(Seconds(0));
    return std::min(budget / 6, Seconds(0.75)) + std::min(budget / 100, Seconds(5));
  }

  /// False where a signal came first.
  bool step_until(const std::function<bool()>& done) {
    while (!stop_requested()) {
      for (Lane& lane : lanes_) lane.step();
      progress_.update();
      if (done()) return true;
      // Waking for each message would take a core from a CPU that is being timed.
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      std::vector<pollfd> sockets;
      for (const Lane& lane : lanes_) sockets.push_back({lane.socket(), POLLIN, 0});
      poll(sockets.data(), sockets.size(), 20);
    }
    return false;
  }

  void open_devices() {
    for (const std::string& name :
         options_.devices.empty() ? std::vector<std::string>{""} : options_.devices) {
      lanes_.emplace_back(Open{name, plan_.grid().cache}, options_.timeout, progress_);
    }
    require(
        step_until([&] { return std::ranges::all_of(lanes_, [](Lane& lane) { return !!lane.info(); }); }));
    for (auto lane = lanes_.begin(); lane != lanes_.end(); ++lane) {
      const DeviceInfo& device = lane->info().value();
      const auto has_it = [&](const Lane& earlier) { return is_same_card(earlier.info().value(), device); };
      if (std::any_of(lanes_.begin(), lane, has_it)) {
        progress_.say(device.name +
                      " is given twice, and is used once: two workers would disturb each other");
        lane->stop();
        continue;
      }
      progress_.say(fmt::format("device {}: {}", device.name, device.hardware.model));
      auto group = std::ranges::find_if(
          groups_, [&](const Group& candidate) { return can_share_a_run(candidate.device, device); });
      if (group == groups_.end()) group = groups_.insert(group, Group{device});
      group->lanes.push_back(&*lane);
    }
  }

  /// None where they are not yet known, or where compiling them would disturb a CPU's ceilings.
  std::vector<Task> first_tasks(const Hardware& hardware) const {
    constexpr std::size_t most = 8;
    std::vector<Task> tasks;
    if (options_.guided || options_.budget || options_.resume || options_.dry_run || !cpus_.empty())
      return tasks;
    ProblemCursor problems = plan_.problems();
    while (const std::optional<Problem> problem = tasks.size() < most ? problems.next() : std::nullopt)
      tasks.push_back(Job(plan_.grid(), hardware, *problem, Job::Scope::everything, {}, "").task());
    return tasks;
  }

  void calibrate(std::span<Group> groups) {
    const std::vector<Lane*> lanes = lanes_of(groups);
    for (const Group& group : groups) {
      for (Lane* lane : group.lanes)
        lane->calibrate(lane == group.lanes.front() ? first_tasks(group.device.hardware)
                                                    : std::vector<Task>());
    }
    require(step_until(
        [&] { return std::ranges::all_of(lanes, [](Lane* lane) { return !!lane->ceilings(); }); }));
  }

  void measure(std::span<Group> groups, std::optional<Moment> end) {
    if (end) *end -= closing_time();
    for (Group& group : groups) {
      // The last problem aims to finish a little before it would be cut off.
      group.run->start(end ? std::optional(*end - closing_time() / 2) : end);
    }
    const auto time_is_up = [&] { return end && Clock::now() >= *end; };
    step_until([&] {
      return time_is_up() || std::ranges::all_of(groups, [](Group& group) { return group.run->is_over(); });
    });
    const bool out_of_time = !groups.empty() && time_is_up() && !stop_requested();
    for (Lane* lane : lanes_of(groups)) lane->interrupt();
    for (Lane* lane : lanes_of(groups)) lane->stop();
    for (Group& group : groups) group.complete = group.run->close(out_of_time);
    ran_out_of_time_ |= out_of_time;
  }

  const SweepOptions& options_;
  Moment start_ = Clock::now();
  std::optional<Moment> end_;
  bool ran_out_of_time_ = false;
  SweepPlan plan_;
  Progress progress_;
  std::vector<Group> groups_;
  std::span<Group> gpus_;
  std::span<Group> cpus_;
  std::list<Lane> lanes_;
};

}  // namespace

std::int64_t sweep(const SweepOptions& options, std::ostream& out) {
  Supervisor supervisor(options);
  if (!options.dry_run) return supervisor.run(out);
  supervisor.print_estimates(out);
  return 0;
}

}  // namespace tilesweep::sweeps
