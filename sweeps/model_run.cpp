#include "tilesweep/sweeps/model_run.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <algorithm>
#include <utility>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "tilesweep/sweeps/estimate.hpp"
#include "tilesweep/sweeps/signals.hpp"
#include "tilesweep/sweeps/version.hpp"
#include "tilesweep/tuner/measure/settings.hpp"
#include "tilesweep/tuner/operations.hpp"

namespace tilesweep::sweeps {
namespace {

db::RunSpec run_spec(const SweepPlan& plan, const SweepOptions& options, const DeviceInfo& device) {
  const Grid& grid = plan.grid();
  const std::string canonical = grid.canonical_text();
  db::RunSpec spec{.label = options.label,
                   .git_commit = git_commit,
                   .tool_version = tool_version,
                   .driver = device.driver,
                   .grid = grid.text,
                   .grid_hash = fmt::format("{:016x}", XXH64(canonical.data(), canonical.size(), 0)),
                   .hardware = device.hardware,
                   .compiler = device.compiler,
                   .cache = grid.cache,
                   .search = options.guided ? "guided" : "exhaustive",
                   .timing = TimingSettings{.cache = grid.cache}.text(),
                   .shard_count = plan.shard().count};
  for (const Grid::Problems& table : grid.problems) {
    const auto [hash, added] = spec.kernel_hashes.try_emplace(std::string(table.type->name));
    if (added) hash->second = find_operation(table.type->name).operation.kernel_hash();
  }
  return spec;
}

db::WriterOptions writer_options(const SweepPlan& plan, const SweepOptions& options, Progress& progress,
                                 const std::set<std::string>& other_models) {
  db::WriterOptions writer{.shard = plan.shard().index,
                           .planned_problems = plan.problem_count(),
                           .resume = options.resume,
                           .other_models = other_models};
  for (const RegisteredOperation& entry : operations()) {
    const ProblemType& type = entry.operation.problem_type();
    writer.operations.push_back({type.name, &type.schema, &entry.operation.blueprint_schema()});
  }
  writer.on_wait = [&options, &progress, waits = 0]() mutable {
    if (stop_requested()) {
      throw std::runtime_error(
          fmt::format("stopped while another connection holds {}; --resume continues", options.database));
    }
    if (waits++ % 60 == 1) progress.say("waiting for another connection to " + options.database);
  };
  return writer;
}

}  // namespace

ModelRun::ModelRun(const SweepPlan& plan, const SweepOptions& options, Progress& progress,
                   const DeviceInfo& device, const Ceilings& ceilings, std::int64_t lanes,
                   const std::set<std::string>& other_models)
    : plan_(plan),
      options_(options),
      progress_(progress),
      hardware_(device.hardware),
      ceilings_(ceilings),
      writer_(options.database, run_spec(plan, options, device),
              writer_options(plan, options, progress, other_models)),
      lanes_(lanes),
      scope_(options.budget ? Job::Scope::picks : Job::Scope::everything),
      cursor_(plan.problems()) {
  if (options.guided || options.budget) {
    history_.read(options.database, plan.grid(), hardware_.model);
    if (options.history) history_.read(*options.history, plan.grid(), hardware_.model);
  }
  progress.add(tally_, plan.problem_count());
  progress.say(
      fmt::format("{} run {} on {}", writer_.resumed() ? "resuming" : "starting", id(), hardware_.model));
}

void ModelRun::start(std::optional<Moment> end) {
  end_ = end;
  started_ = Clock::now();
}

db::PartId ModelRun::add_part(const DeviceInfo& device, const Ceilings& ceilings) {
  utsname host{};
  uname(&host);
  return last_part_.emplace(writer_.add_part({host.nodename, device.uuid, device.driver, ceilings}));
}

std::int64_t ModelRun::queue_depth() const {
  constexpr std::int64_t deepest = 8;
  if (lanes_ == 1) return deepest;
  return std::clamp<std::int64_t>((plan_.problem_count() - passed_) / (4 * lanes_), 1, deepest);
}

/// A search that is cut short could miss it, and the run would then show a regression and emit a worse table.
std::string ModelRun::earlier_winner(const Problem& problem) {
  std::string winner = options_.budget ? history_.earlier_winner(problem) : "";
  // Only the first walk looks through the space, because the second may have to end at once.
  if (winner.empty() || scope_ != Job::Scope::picks || plan_.has_blueprint(problem, hardware_, winner))
    return winner;
  history_.forget_earlier_winner(problem);
  return "";
}

std::optional<Job> ModelRun::next_job() {
  while (const std::optional<Problem> problem = cursor_.next()) {
    ++passed_;
    if (writer_.is_finished(*problem)) {
      if (scope_ == Job::Scope::everything) ++tally_.skipped;
    } else {
      Job job(plan_.grid(), hardware_, *problem, scope_, writer_.measured(*problem),
              earlier_winner(*problem));
      const double weight = sample_time(*problem, hardware_, ceilings_).count();
      if (scope_ == Job::Scope::everything) {
        job.share = weight_left_ > weight * lanes_ ? weight * lanes_ / weight_left_ : 1;
        weight_left_ -= weight;
        return job;
      }
      weight_left_ += weight;
      if (!job.is_covered()) return job;
    }
    if (stop_requested()) return {};
  }
  walked_ = true;
  return {};
}

bool ModelRun::has_work() {
  if (waiting_.empty() && walked_ && scope_ == Job::Scope::picks && dealt_ == 0) {
    scope_ = Job::Scope::everything;
    cursor_ = plan_.problems();
    walked_ = false;
    passed_ = 0;
    // A slice that is too short for more than the picks would be spent on measuring them again.
    if (tally_.covered > 0) least_slice_ = 3 * lanes_ * (Clock::now() - started_.value()) / tally_.covered;
  }
  if (waiting_.empty() && !walked_) {
    if (std::optional<Job> job = next_job()) waiting_.push_back(std::move(*job));
  }
  return !waiting_.empty() || !walked_ || scope_ == Job::Scope::picks;
}

std::optional<Job> ModelRun::take() {
  if (!has_work() || waiting_.empty()) return {};
  Job job = std::move(waiting_.front());
  waiting_.pop_front();
  ++dealt_;
  return job;
}

Task ModelRun::task_of(const Job& job) {
  Task task = job.task();
  if (job.scope() == Job::Scope::picks) return task;
  task.end = end_;
  task.share = job.share / static_cast<double>(job.tasks_left());
  task.least = least_slice_;
  task.guided = options_.guided;
  if (task.guided) task.seeds = history_.seeds(job.problem());
  return task;
}

void ModelRun::record(db::PartId part, Job& job, Results results) {
  // A pick is always measured again as a finalist. Its screening must not replace the first walk's row, which
  // is the problem's cover if time runs out.
  std::erase_if(results, [&](const db::Result& result) {
    return result.measurement.status == Status::ok && !result.measurement.finalist &&
           job.is_pick(result.blueprint);
  });
  for (const db::Result& result : results) {
    const bool counted_in_first_walk =
        end_ && job.scope() != Job::Scope::picks && job.is_pick(result.blueprint);
    if (job.note(result) && !counted_in_first_walk) tally_.count(result);
  }
  if (!results.empty()) writer_.append(part, job.problem(), std::move(results));
}

void ModelRun::finish(db::PartId part, const Job& job) {
  --dealt_;
  if (job.scope() == Job::Scope::picks) {
    ++tally_.covered;
    return;
  }
  writer_.finish(part, job.problem(), job.picks());
  ++tally_.finished;
  if (job.cut_short) ++tally_.cut_short;
  if (job.has_noisy_finalist()) ++tally_.noisy;
  if (const db::Result* winner = job.winner(); winner != nullptr && options_.guided) {
    history_.add(job.problem(), winner->blueprint);
  }
}

void ModelRun::leave(std::deque<Job> jobs) {
  --lanes_;
  dealt_ -= std::ssize(jobs);
  waiting_.insert(waiting_.begin(), std::move_iterator(jobs.begin()), std::move_iterator(jobs.end()));
}

bool ModelRun::close(bool time_is_up) {
  if (time_is_up && has_work() && scope_ == Job::Scope::everything && last_part_) {
    while (const std::optional<Job> job = take()) {
      writer_.finish(*last_part_, job->problem(), job->picks());
      ++tally_.finished;
      ++tally_.cut_short;
    }
  }
  const bool complete = !has_work();
  writer_.close(complete);
  return complete;
}

}  // namespace tilesweep::sweeps
