#include "tilesweep/db/exchange/import.hpp"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "tilesweep/db/exchange/foreign.hpp"
#include "tilesweep/db/store/encoding.hpp"
#include "tilesweep/db/store/format.hpp"
#include "tilesweep/db/store/store.hpp"
#include "tilesweep/db/store/views.hpp"

namespace tilesweep::db {
namespace {

class Digest {
 public:
  Digest& add(std::string_view text) {
    hash_ = XXH64(text.data(), text.size(), hash_);
    return *this;
  }
  std::string text() const { return fmt::format("imported-{:016x}", hash_); }

 private:
  XXH64_hash_t hash_ = 0;
};

/// Of what was read, so that it does not depend on the file's name, compression or layout.
std::string identity(const ForeignRun& foreign) {
  Digest digest;
  digest.add(foreign.device);
  for (const auto& [text, problem] : foreign.problems) {
    digest.add(text);
    for (const auto& [blueprint, entry] : problem.results) {
      const Measurement& measured = entry.measurement;
      digest.add(fmt::format("{} {} {} {}", blueprint, static_cast<int>(measured.status), measured.time_us,
                             samples_json(measured.samples_ns)));
    }
  }
  return digest.text();
}

std::string bare_name(const std::filesystem::path& file) {
  const std::filesystem::path unzipped = file.extension() == ".gz" ? file.stem() : file.filename();
  return unzipped.extension() == ".json" ? unzipped.stem() : unzipped;
}

void name_device(ForeignRun& foreign, const std::filesystem::path& file, const ImportOptions& options,
                 std::vector<std::string>& notes) {
  if (foreign.device.empty()) {
    const bool given = !options.device_name.empty();
    foreign.device = given ? options.device_name : bare_name(file);
    notes.push_back(fmt::format("it names no device, so the device name '{}' is taken from {}",
                                foreign.device,
                                given ? "--device-name" : "the file's name; --device-name sets another"));
  } else if (!options.device_name.empty() && options.device_name != foreign.device) {
    notes.push_back(fmt::format("it names its device, '{}', so --device-name is not used", foreign.device));
  }
}

RunId add_run(Connection& connection, const ForeignRun& foreign, const std::string& label,
              const std::string& uid) {
  Run run{.spec = {.label = label,
                   .tool_version = foreign.format,
                   .hardware = {.model = foreign.device},
                   .search = "unknown"},
          .started_at = connection.text("SELECT strftime('%Y-%m-%dT%H:%M:%SZ', coalesce(datetime(?), 'now'))",
                                        {foreign.earliest_timestamp}),
          .imported = true};
  Store store(connection);
  Digest grid;
  for (const auto& [op, keys] : foreign.problem_keys) {
    for (const std::string& key : keys) store.add_key(op, "problem", key, false);
  }
  for (const auto& [op, keys] : foreign.blueprint_keys) {
    for (const std::string& key : keys) store.add_key(op, "blueprint", key, false);
    // The source is unknown. Kernels of one name with the same tunable keys are taken to be the same.
    run.spec.kernel_hashes[op] = Digest().add(fmt::format("{}", fmt::join(keys, " "))).text();
    grid.add(run.spec.kernel_hashes[op]);
  }
  for (const auto& problem : foreign.problems) grid.add(problem.first);
  run.spec.grid_hash = grid.text();

  run.id = store.add_run(run);
  const std::int64_t shard = store.add_shard(run.id, 0, uid, std::ssize(foreign.problems));
  const PartId part = store.add_part(shard, {}, run.started_at);
  for (const auto& [text, problem] : foreign.problems) {
    Batch batch{.part = part, .op = problem.op, .problem = text, .finish = Picks()};
    store.problem_id(problem.op, text, problem.keys);
    for (const auto& [blueprint, entry] : problem.results) {
      store.blueprint_id(problem.op, blueprint, entry.keys);
      batch.results.push_back({blueprint, entry.measurement});
    }
    store.write(run.id, batch);
  }
  store.advance(shard, !foreign.cut_short);
  store_views(connection);
  return run.id;
}

}  // namespace

Imported import_results(const std::filesystem::path& database, const std::filesystem::path& file,
                        const ImportOptions& options, const OnWait& on_wait) {
  ForeignRun foreign = read_foreign_run(file, options);
  Imported imported;
  name_device(foreign, file, options, imported.notes);
  imported.device = foreign.device;
  if (foreign.cut_short) imported.notes.emplace_back("it was cut short, so its run is marked incomplete");
  if (foreign.repeats > 0) {
    imported.notes.push_back(
        fmt::format("{} results repeat a configuration; the last of each is kept", foreign.repeats));
  }
  for (const auto& problem : foreign.problems) {
    for (const auto& result : problem.second.results) {
      ++imported.results;
      imported.not_ok += result.second.measurement.status == Status::ok ? 0 : 1;
    }
  }

  const std::string uid = identity(foreign);
  const auto connection = open_to_write(database, on_wait);
  const auto work = [&] {
    imported.run = connection->integer("SELECT run_id FROM shards WHERE uid = ?", {uid});
    imported.added = imported.run == 0;
    if (imported.added) {
      imported.run =
          add_run(*connection, foreign, options.label.empty() ? bare_name(file) : options.label, uid);
    } else if (!foreign.cut_short) {
      // The cache may have been closed since, with no more results.
      const auto shard = connection->integer("SELECT id FROM shards WHERE uid = ? AND NOT complete", {uid});
      if (shard != 0) Store(*connection).advance(shard, true);
    }
  };
  retry_while_busy(on_wait, [&] { connection->transaction(work); });
  return imported;
}

}  // namespace tilesweep::db
