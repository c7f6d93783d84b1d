#include "tilesweep/sweeps/lane.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "tilesweep/cost_model/names.hpp"
#include "tilesweep/sweeps/model_run.hpp"

namespace tilesweep::sweeps {
namespace {

/// Opening a device, measuring its ceilings and computing a reference get at least this long.
constexpr Seconds least_patience{120};
/// Deaths in a row that no problem can be blamed for.
constexpr int most_idle_deaths = 3;

}  // namespace

Lane::Lane(Open open, Seconds timeout, Progress& progress)
    : open_(std::move(open)), timeout_(timeout), progress_(progress) {
  start_worker();
}

void Lane::start_worker() {
  worker_ = std::make_unique<WorkerProcess>();
  opened_ = dying_ = false;
  death_ = {};
  silence_ = {};
  worker_->channel().send(open_);
}

void Lane::calibrate(std::vector<Task> coming) {
  // A later worker is not told what is coming: compiling that may be what ended this one.
  if (!std::exchange(calibrating_, true) && opened_) worker_->channel().send(Calibrate{std::move(coming)});
}

void Lane::join(ModelRun& run) {
  run_ = &run;
  if (run.has_work()) part_ = run.add_part(info_.value(), ceilings_.value());
}

void Lane::step() {
  if (!worker_) return;
  // Time for which the whole job was suspended is not the worker's silence.
  const Moment now = Clock::now();
  silence_ += std::min<Seconds>(now - std::exchange(last_step_, now), Seconds(0.25));

  // Asked first, so that everything a dead worker said is read before its death is judged.
  const bool ended = worker_->ending().has_value();
  receive();
  if (ended) return replace_worker();
  if (opened_ && !dying_) feed();
  watch();
}

void Lane::receive() {
  Channel& channel = worker_->channel();
  channel.flush();
  while (std::optional<Message> message = channel.receive()) {
    silence_ = {};
    handle(*message);
  }
  if (channel.peer_gone()) kill("", false);
}

void Lane::handle(Message& message) {
  if (auto* in_flight = std::get_if<InFlight>(&message)) {
    death_.in_flight = std::move(*in_flight);
  } else if (auto* results = std::get_if<Results>(&message)) {
    run_->record(part_.value(), jobs_.front(), std::move(*results));
  } else if (const auto* done = std::get_if<Done>(&message)) {
    jobs_.front().cut_short |= done->cut_short;
    death_.in_flight = {};
    end_task();
  } else if (const auto* ceilings = std::get_if<Ceilings>(&message)) {
    ceilings_ = *ceilings;
  } else if (const auto* failure = std::get_if<Failure>(&message)) {
    if (!info_ && failure->bad_input) throw InputError(failure->message);
    kill(failure->message, false);
  } else if (const auto* info = std::get_if<DeviceInfo>(&message)) {
    if (info_ && (info->hardware != info_->hardware || info->compiler != info_->compiler)) {
      return kill("the device or its compiler is no longer the same", false);
    }
    info_ = *info;
    opened_ = true;
    open_.device = info->name;
    if (calibrating_ && !ceilings_) worker_->channel().send(Calibrate{});
    for (const Job& job : jobs_) worker_->channel().send(run_->task_of(job));
  }
}

void Lane::end_task() {
  Job job = std::move(jobs_.front());
  jobs_.pop_front();
  idle_deaths_ = 0;
  if (!job.advance()) return run_->finish(part_.value(), job);
  worker_->channel().send(run_->task_of(job));
  jobs_.push_back(std::move(job));
}

void Lane::feed() {
  if (run_ == nullptr || !run_->is_started()) return;
  while (std::ssize(jobs_) < run_->queue_depth()) {
    std::optional<Job> job = run_->take();
    if (!job) return;
    worker_->channel().send(run_->task_of(*job));
    jobs_.push_back(std::move(*job));
  }
}

void Lane::watch() {
  const bool awaited = !opened_ || dying_ || is_busy() || (calibrating_ && !ceilings_);
  if (!awaited) silence_ = {};
  const bool measuring = !dying_ && !death_.in_flight.blueprints.empty();
  const Seconds limit = measuring ? timeout_ : std::max(least_patience, timeout_ * 10);
  if (silence_ <= limit) return;
  if (dying_) return give_up("its worker does not end, even when killed");
  kill(fmt::format("no answer within {}", duration_text(limit)), true);
}

void Lane::kill(std::string reason, bool timed_out) {
  if (std::exchange(dying_, true)) return;
  death_.message = std::move(reason);
  death_.timed_out = timed_out;
  worker_->kill();
}

void Lane::replace_worker() {
  if (death_.message.empty()) death_.message = "the worker ended with " + worker_->ending().value_or("");
  if (!opened_ || !is_busy()) {
    if (!info_ || ++idle_deaths_ == most_idle_deaths) return give_up(death_.message);
  } else {
    Job::Verdict verdict = jobs_.front().judge(death_);
    if (!verdict.charged.empty()) {
      const db::Result& first = verdict.charged.front();
      progress_.say(fmt::format("{}: {}: {}, {}: {}", open_.device, choice_name(first.measurement.status),
                                jobs_.front().problem().text(),
                                verdict.abandon ? "every blueprint" : first.blueprint,
                                first.measurement.message));
      run_->record(part_.value(), jobs_.front(), std::move(verdict.charged));
    }
    if (verdict.abandon) end_task();
  }
  start_worker();
}

void Lane::give_up(const std::string& reason) {
  const std::string message =
      fmt::format("cannot use {}: {}", open_.device.empty() ? "the default device" : open_.device, reason);
  if (run_ == nullptr) throw std::runtime_error(message);
  progress_.say(message);
  stop();
}

void Lane::interrupt() {
  if (worker_) kill("stopped", false);
}

void Lane::stop() {
  if (!worker_) return;
  interrupt();
  receive();
  worker_.reset();
  if (run_ != nullptr) run_->leave(std::exchange(jobs_, {}));
}

}  // namespace tilesweep::sweeps
