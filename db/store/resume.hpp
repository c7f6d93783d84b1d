#pragma once

#include <set>

#include "tilesweep/db/run.hpp"
#include "tilesweep/db/store/connection.hpp"

namespace tilesweep::db {

struct Shard {
  RunId run = 0;
  std::int64_t id = 0;
  std::string uid;
  bool complete = false;
};

/// The shard that a sweep continues, or none where it has to start one. Throws InputError, saying what
/// changed, where the unfinished shard that is meant cannot be continued.
std::optional<Shard> find_shard_to_resume(Connection& connection, const RunSpec& spec, std::int64_t number,
                                          const std::set<std::string>& other_models);

}  // namespace tilesweep::db
