#include "tilesweep/db/writer.hpp"

#include <fmt/core.h>

#include <condition_variable>
#include <mutex>
#include <random>
#include <thread>
#include <unordered_set>
#include <utility>

#include "tilesweep/db/store/encoding.hpp"
#include "tilesweep/db/store/format.hpp"
#include "tilesweep/db/store/load.hpp"
#include "tilesweep/db/store/resume.hpp"
#include "tilesweep/db/store/spool.hpp"
#include "tilesweep/db/store/views.hpp"

namespace tilesweep::db {
namespace {

constexpr auto commit_interval = std::chrono::milliseconds(500);
/// Bounds the memory, where rows come faster than the disk takes them.
constexpr std::size_t max_queued_results = 50000;

std::string random_uid() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

Shard start_shard(Connection& connection, const RunSpec& spec, const WriterOptions& options) {
  Store store(connection);
  Shard shard{.run = store.add_run({.spec = spec, .started_at = utc_now()}), .uid = random_uid()};
  shard.id = store.add_shard(shard.run, options.shard, shard.uid, options.planned_problems);
  for (const OperationKeys& operation : options.operations) {
    for (const auto& [side, schema] :
         {std::pair("problem", operation.problem), {"blueprint", operation.blueprint}}) {
      for (const Field& field : *schema) {
        store.add_key(std::string(operation.name), side, std::string(field.name),
                      field.kind == FieldKind::pair);
      }
    }
  }
  store_views(connection);
  return shard;
}

}  // namespace

struct Writer::State {
  OnWait on_wait;
  Shard shard;
  bool resumed = false;
  /// Hashes of the problems' text, which for a million problems would take 100 MB.
  std::unordered_set<std::size_t> finished;
  std::map<std::string, std::vector<Result>> unfinished;

  std::mutex file_mutex;
  std::unique_ptr<Connection> connection;
  std::optional<Spool> spool;

  std::mutex queue_mutex;
  std::condition_variable_any queue_changed;
  std::vector<Batch> queue;
  std::size_t queued_results = 0;
  std::map<PartId, Ceilings> ceilings;
  std::exception_ptr failure;

  std::jthread committer;

  void load_progress() {
    Rows row = connection->query(
        "SELECT t.id, text, finished FROM trials t JOIN problems p ON p.id = problem_id WHERE run_id = ?",
        {shard.run});
    while (row.next()) {
      if (row.integer(2) != 0) {
        finished.insert(std::hash<std::string>()(row.text(1)));
      } else {
        unfinished[row.text(1)] = load_results(*connection, row.integer(0), Detail::everything);
      }
    }
  }

  void enqueue(PartId part, const Problem& problem, std::vector<Result> results,
               std::optional<Picks> finish) {
    Batch batch{part,
                std::string(problem.type().name),
                problem.text(),
                problem.work(),
                0,
                std::move(results),
                std::move(finish)};
    std::unique_lock lock(queue_mutex);
    queue_changed.wait(lock, [&] { return failure || queued_results < max_queued_results; });
    if (failure) std::rethrow_exception(failure);
    const Ceilings& of_part = ceilings.at(part);
    if (of_part.read_gb_s > 0 && of_part.write_gb_s > 0) batch.floor_us = floor_us(problem.work(), of_part);
    queued_results += batch.results.size();
    queue.push_back(std::move(batch));
    if (queued_results >= max_queued_results) queue_changed.notify_all();
  }

  std::vector<Batch> take_queue() {
    const std::lock_guard lock(queue_mutex);
    if (failure) std::rethrow_exception(failure);
    queued_results = 0;
    queue_changed.notify_all();
    return std::exchange(queue, {});
  }

  /// Moves the spool and the queue to the database. Where it throws Busy, they are in the spool.
  void commit(bool complete = false) {
    const std::lock_guard lock(file_mutex);
    std::vector<Batch> batches = take_queue();
    try {
      // A kill just after the commit replays the spool, which must then not undo later rows.
      const bool spooled = !spool->empty();
      if (spooled) spool->append(std::exchange(batches, {}));
      if (!spooled && batches.empty() && complete <= shard.complete) return;
      try {
        connection->transaction([&] {
          Store store(*connection);
          if (spooled) spool->for_each([&](const Batch& batch) { store.write(shard.run, batch); });
          for (const Batch& batch : batches) store.write(shard.run, batch);
          store.advance(shard.id, complete);
        });
      } catch (const Busy&) {
        spool->append(batches);
        throw;
      }
      if (spooled) spool->clear();
    } catch (const Busy&) {
      throw;
    } catch (...) {
      // Rows are lost, so no later one may be written: it could mark their problem as finished.
      const std::lock_guard queue_lock(queue_mutex);
      failure = std::current_exception();
      queue_changed.notify_all();
      throw;
    }
  }

  void commit_until(const std::stop_token& stop) {
    for (bool last = false; !last;) {
      {
        std::unique_lock lock(queue_mutex);
        queue_changed.wait_for(lock, stop, commit_interval,
                               [&] { return queued_results >= max_queued_results; });
      }
      last = stop.stop_requested();
      try {
        commit();
      } catch (const Busy&) {
        continue;
      } catch (...) {
        return;
      }
    }
  }
};

Writer::Writer(const std::filesystem::path& file, const RunSpec& spec, WriterOptions options)
    : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.on_wait = std::move(options.on_wait);
  state.connection = open_to_write(file, state.on_wait);
  Connection& connection = *state.connection;
  retry_while_busy(state.on_wait, [&] {
    connection.transaction([&] {
      const auto found = options.resume
                             ? find_shard_to_resume(connection, spec, options.shard, options.other_models)
                             : std::nullopt;
      state.resumed = found.has_value();
      state.shard = found ? *found : start_shard(connection, spec, options);
    });
  });
  state.spool.emplace(std::filesystem::canonical(file) += "-spool-" + state.shard.uid.substr(0, 12));
  if (state.resumed) {
    retry_while_busy(state.on_wait, [&] {
      state.commit();
      state.load_progress();
    });
  }
  state.committer = std::jthread([&state](const std::stop_token& stop) { state.commit_until(stop); });
}

Writer::~Writer() = default;

RunId Writer::run() const { return state_->shard.run; }
bool Writer::resumed() const { return state_->resumed; }

bool Writer::is_finished(const Problem& problem) const {
  return state_->resumed && state_->finished.contains(std::hash<std::string>()(problem.text()));
}

std::vector<Result> Writer::measured(const Problem& problem) const {
  const auto found = state_->unfinished.find(problem.text());
  return found == state_->unfinished.end() ? std::vector<Result>() : found->second;
}

PartId Writer::add_part(const Part& part) {
  State& state = *state_;
  PartId id = 0;
  retry_while_busy(state.on_wait, [&] {
    const std::lock_guard lock(state.file_mutex);
    state.connection->transaction(
        [&] { id = Store(*state.connection).add_part(state.shard.id, part, utc_now()); });
  });
  const std::lock_guard lock(state.queue_mutex);
  state.ceilings[id] = part.ceilings;
  return id;
}

void Writer::append(PartId part, const Problem& problem, std::vector<Result> results) {
  state_->enqueue(part, problem, std::move(results), {});
}

void Writer::finish(PartId part, const Problem& problem, const Picks& picks) {
  state_->enqueue(part, problem, {}, picks);
}

void Writer::close(bool complete) {
  retry_while_busy(state_->on_wait, [&] { state_->commit(complete); });
}

}  // namespace tilesweep::db
