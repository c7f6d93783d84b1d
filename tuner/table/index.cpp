#include "tilesweep/tuner/table/index.hpp"

#include <algorithm>
#include <bit>

namespace tilesweep {
namespace {

std::uint64_t hash_of(const Record& record) {
  std::uint64_t hash = 0;
  for (const Value& value : record.values()) hash = std::rotl(hash, 11) + value.h + (value.w << 27);
  hash *= 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 32);
}

}  // namespace

SectionIndex::SectionIndex(const TableSection& section, const RegisteredOperation& registered)
    : section_(section), registered_(registered) {
  index_entries();
  if (!index_tree()) nodes_.clear();
}

const TablePick* SectionIndex::intern(const std::string& blueprint) {
  const auto [found, added] = picks_.try_emplace(blueprint, Refusal{});
  if (added) {
    try {
      found->second = Blueprint(registered_.operation.blueprint_schema(), split_words(blueprint));
    } catch (const InputError& error) {
      found->second = Refusal{error.what()};
    }
  }
  return &found->second;
}

void SectionIndex::index_entries() {
  rows_.reserve(section_.entries.size());
  slots_.resize(std::bit_ceil(4 * section_.entries.size() + 1));
  for (const TableEntry& entry : section_.entries) {
    try {
      const Record problem(registered_.operation.problem_type().schema, split_words(entry.problem));
      rows_.push_back({problem, &entry, intern(entry.blueprint)});
    } catch (const InputError&) {
      continue;  // A problem that this build cannot express is never asked for.
    }
    const std::uint64_t hash = hash_of(rows_.back().problem);
    std::size_t at = hash & (slots_.size() - 1);
    while (slots_[at].row >= 0) at = (at + 1) & (slots_.size() - 1);
    slots_[at] = {static_cast<std::uint32_t>(hash >> 32), static_cast<std::int32_t>(rows_.size() - 1)};
  }
}

/// False where the tree is cut short, or names a feature or a blueprint that does not exist.
bool SectionIndex::index_tree() {
  const auto names = feature_names(registered_.operation.problem_type(), registered_.features);
  std::vector<std::size_t> open_branches;
  for (const TableNode& node : section_.tree) {
    if (!node.feature.empty()) {
      const auto name = std::find(names.begin(), names.end(), node.feature);
      if (name == names.end()) return false;
      open_branches.push_back(nodes_.size());
      nodes_.push_back({static_cast<std::int32_t>(name - names.begin()), node.at_most});
      continue;
    }
    nodes_.push_back({.next = static_cast<std::int32_t>(leaves_.size())});
    leaves_.emplace_back();
    for (const int number : node.ranking) {
      if (number < 0 || number > std::ssize(section_.blueprints)) return false;
      if (number > 0) leaves_.back().push_back(intern(section_.blueprints[number - 1]));
    }
    if (open_branches.empty()) return true;
    nodes_[open_branches.back()].next = static_cast<std::int32_t>(nodes_.size());
    open_branches.pop_back();
  }
  return false;
}

TableMatch SectionIndex::find(const Problem& problem) const {
  const std::uint64_t hash = hash_of(problem.record());
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t at = hash & mask; slots_[at].row >= 0; at = (at + 1) & mask) {
    const Row& row = rows_[slots_[at].row];
    if (slots_[at].tag == hash >> 32 && std::ranges::equal(row.problem.values(), problem.record().values())) {
      return {&section_, row.entry, {&row.pick, 1}};
    }
  }
  return {&section_, nullptr, predict(problem)};
}

std::span<const TablePick* const> SectionIndex::predict(const Problem& problem) const {
  if (nodes_.empty()) return {};
  FeatureValues values;
  compute_features(problem, registered_.features, values);
  const Node* node = nodes_.data();
  while (node->feature >= 0) node = values[node->feature] <= node->at_most ? node + 1 : &nodes_[node->next];
  return leaves_[node->next];
}

}  // namespace tilesweep
