#include "tilesweep/db/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "tilesweep/db/store/copy.hpp"
#include "tilesweep/db/store/format.hpp"
#include "tilesweep/db/store/load.hpp"
#include "tilesweep/db/store/views.hpp"

namespace tilesweep::db {
namespace {

struct ShardState {
  std::filesystem::path file;
  std::string uid;
  std::int64_t revision = 0;
  bool complete = false;
  bool pruned = false;
};

/// A run and its shards, by number.
struct Group {
  Run run;
  std::map<std::int64_t, ShardState> shards;
};

/// Oldest first.
std::vector<Group> load_groups(Connection& connection) {
  std::vector<Group> groups;
  for (Run& run : load_runs(connection)) {
    Rows row = connection.query(
        "SELECT number, uid, revision, s.complete, pruned FROM shards s JOIN runs r ON r.id = run_id "
        "WHERE run_id = ?",
        {run.id});
    Group& group = groups.emplace_back(Group{std::move(run)});
    while (row.next()) {
      group.shards[row.integer(0)] = {connection.name(), row.text(1), row.integer(2), row.integer(3) != 0,
                                      row.integer(4) != 0};
    }
  }
  return groups;
}

Group* find_holder(std::vector<Group>& groups, std::int64_t number, const ShardState& shard) {
  const auto holder = std::find_if(groups.begin(), groups.end(), [&](const Group& group) {
    return group.shards.contains(number) && group.shards.at(number).uid == shard.uid;
  });
  return holder == groups.end() ? nullptr : &*holder;
}

/// The group that has one of `newcomer`'s shards, else the latest of its kind, if that has room for them all.
Group* find_home(std::vector<Group>& groups, const Group& newcomer) {
  const auto latest = std::find_if(groups.rbegin(), groups.rend(), [&](const Group& group) {
    return group.run.spec.label == newcomer.run.spec.label &&
           differences(group.run.spec, newcomer.run.spec).empty();
  });
  bool has_room = latest != groups.rend();
  for (const auto& [number, shard] : newcomer.shards) {
    if (Group* holder = find_holder(groups, number, shard)) return holder;
    has_room = has_room && !latest->shards.contains(number);
  }
  return has_room ? &*latest : nullptr;
}

bool supersedes(const ShardState& shard, const ShardState& earlier) {
  return shard.uid == earlier.uid ? shard.revision > earlier.revision : shard.complete && !earlier.complete;
}

/// Moves into `home` the shards of `newcomer` that belong there, and calls `take` with each and what it
/// replaces. Those that another group holds, and other attempts at a shard that `home` has, stay behind.
void absorb(std::vector<Group>& groups, Group& home, Group& newcomer,
            const std::function<void(const ShardState&, const ShardState*)>& take) {
  for (const auto& [number, shard] : std::exchange(newcomer.shards, {})) {
    const Group* holder = find_holder(groups, number, shard);
    const ShardState* earlier = home.shards.contains(number) ? &home.shards.at(number) : nullptr;
    if ((holder == nullptr || holder == &home) && (earlier == nullptr || supersedes(shard, *earlier))) {
      take(shard, earlier);
      home.shards[number] = shard;
    } else if (holder != &home) {
      newcomer.shards[number] = shard;
    }
  }
}

/// The sources' shards are joined among themselves first, so that tonight's never fill a gap in last night's.
std::vector<Group> join_sources(const std::vector<std::filesystem::path>& sources) {
  std::vector<Group> found;
  for (const std::filesystem::path& source : sources) {
    for (Group& group : load_groups(*open_to_read(source))) found.push_back(std::move(group));
  }
  std::stable_sort(found.begin(), found.end(), [](const Group& left, const Group& right) {
    return left.run.started_at < right.run.started_at;
  });
  std::vector<Group> joined;
  for (Group& group : found) {
    while (!group.shards.empty()) {
      Group* home = find_home(joined, group);
      absorb(joined, home != nullptr ? *home : joined.emplace_back(Group{group.run}), group,
             [](auto&&...) {});
    }
  }
  return joined;
}

/// Returns how many shards were copied into each run that holds one of `incoming`.
std::map<RunId, std::int64_t> add_groups(Connection& target, std::vector<Group> incoming) {
  std::map<RunId, std::int64_t> copied;
  Store store(target);
  std::vector<Group> present = load_groups(target);
  for (Group& group : incoming) {
    while (!group.shards.empty()) {
      Group* home = find_home(present, group);
      if (home == nullptr) {
        home = &present.emplace_back(Group{group.run});
        home->run.id = store.add_run(group.run);
      }
      const RunId run = home->run.id;
      copied.emplace(run, 0);
      absorb(present, *home, group, [&](const ShardState& shard, const ShardState* earlier) {
        if (earlier != nullptr) {
          delete_shard(target, target.integer("SELECT id FROM shards WHERE uid = ?", {earlier->uid}));
        }
        const auto source = open_to_read(shard.file);
        source->snapshot([&] { copy_shard(*source, shard.uid, target, run); });
        target.execute("UPDATE runs SET started_at = min(started_at, ?), pruned = pruned OR ? WHERE id = ?",
                       {group.run.started_at, shard.pruned, run});
        store.update_completeness(run);
        ++copied[run];
      });
    }
  }
  if (std::any_of(copied.begin(), copied.end(), [](const auto& run) { return run.second > 0; }))
    store_views(target);
  return copied;
}

}  // namespace

std::vector<MergedRun> merge(const std::filesystem::path& target_file,
                             const std::vector<std::filesystem::path>& sources,
                             const std::function<void()>& on_wait) {
  // `merge *.db` names the target too.
  std::vector<std::filesystem::path> others = sources;
  std::erase_if(others, [&](const std::filesystem::path& source) {
    std::error_code missing;
    return std::filesystem::equivalent(source, target_file, missing);
  });
  const std::vector<Group> incoming = join_sources(others);
  const auto target = open_to_write(target_file, on_wait);
  std::vector<MergedRun> merged;
  const auto work = [&] {
    const std::map<RunId, std::int64_t> copied = add_groups(*target, incoming);
    merged.clear();
    for (const Group& group : load_groups(*target)) {
      if (!copied.contains(group.run.id)) continue;
      MergedRun& run = merged.emplace_back(MergedRun{group.run, copied.at(group.run.id)});
      for (std::int64_t number = 0; number < group.run.spec.shard_count; ++number) {
        const auto shard = group.shards.find(number);
        if (shard == group.shards.end()) {
          run.missing_shards.push_back(number);
        } else if (!shard->second.complete) {
          run.unfinished_shards.push_back(number);
        }
      }
    }
  };
  retry_while_busy(on_wait, [&] { target->transaction(work); });
  return merged;
}

std::string why_apart(const Run& run, const Run& other) {
  if (run.complete || other.complete || run.spec.shard_count == 1 || other.spec.shard_count == 1) return "";
  std::vector<std::string> reasons = differences(other.spec, run.spec);
  if (run.spec.label != other.spec.label) {
    reasons.push_back(fmt::format("the label ({}, then {})", other.spec.label, run.spec.label));
  }
  if (reasons.empty()) return "both hold an attempt at the same shard";
  return fmt::format("they differ in {}", fmt::join(reasons, "; "));
}

}  // namespace tilesweep::db
